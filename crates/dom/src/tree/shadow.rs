//! Fragments that have a host: shadow roots and template contents.

use super::{Change, NodeData, NodeId, ShadowRoot, Tree};
use crate::{DomError, names};

impl Tree {
    #[inline]
    pub(super) fn hosted(&self, element: NodeId) -> Option<NodeId> {
        self.element(element)?.hosted
    }

    /// An element's shadow root, open or closed.
    #[inline]
    pub fn shadow_root(&self, element: NodeId) -> Option<NodeId> {
        self.hosted(element).filter(|&fragment| self.shadow_root_data(fragment).is_some())
    }

    /// <https://html.spec.whatwg.org/#template-contents>
    #[inline]
    pub fn template_contents(&self, element: NodeId) -> Option<NodeId> {
        self.hosted(element).filter(|&fragment| self.shadow_root_data(fragment).is_none())
    }

    /// The host of a shadow root or of template contents.
    #[inline]
    pub fn host(&self, fragment: NodeId) -> Option<NodeId> {
        self.node(fragment).owner.filter(|_| self.data(fragment).is_fragment())
    }

    /// The host of `node`, if that is a shadow root.
    #[inline]
    pub fn shadow_host(&self, node: NodeId) -> Option<NodeId> {
        self.shadow_root_data(node).and(self.node(node).owner)
    }

    /// The root of `node`, if that is a shadow root. Takes constant time.
    pub fn containing_shadow_root(&self, node: NodeId) -> Option<NodeId> {
        self.node(node).scope.filter(|&scope| self.shadow_root_data(scope).is_some())
    }

    /// The host of the shadow tree that `node` is in.
    pub fn containing_shadow_host(&self, node: NodeId) -> Option<NodeId> {
        self.shadow_host(self.node(node).scope?)
    }

    #[inline]
    pub fn shadow_root_data(&self, node: NodeId) -> Option<&ShadowRoot> {
        if let NodeData::ShadowRoot(data) = self.data(node) { Some(data) } else { None }
    }

    pub fn shadow_root_data_mut(&mut self, node: NodeId) -> Option<&mut ShadowRoot> {
        if let NodeData::ShadowRoot(data) = &mut self.node_mut(node).data { Some(data) } else { None }
    }

    /// <https://dom.spec.whatwg.org/#concept-attach-a-shadow-root>. The caller first deals with a
    /// definition that disables shadow roots, and with reusing a declarative one.
    pub fn attach_shadow_root(&mut self, host: NodeId, data: ShadowRoot) -> Result<NodeId, DomError> {
        const HOSTS: [&str; 18] = [
            "article",
            "aside",
            "blockquote",
            "body",
            "div",
            "footer",
            "h1",
            "h2",
            "h3",
            "h4",
            "h5",
            "h6",
            "header",
            "main",
            "nav",
            "p",
            "section",
            "span",
        ];
        let name = self.html_name(host).map_or("", |name| name);
        if !HOSTS.contains(&name) && !names::is_valid_custom_element_name(name) {
            return Err(DomError::NotSupported("This element does not support attachShadow."));
        }
        if self.hosted(host).is_some() {
            return Err(DomError::NotSupported("This element already hosts a shadow tree."));
        }
        let root = self.create(self.node_document(host), NodeData::ShadowRoot(data));
        self.node_mut(root).connected = self.is_connected(host);
        self.set_hosted(host, root);
        self.note(host, Change::CHILDREN);
        self.version += 1;
        Ok(root)
    }

    /// [Retargets](https://dom.spec.whatwg.org/#retarget) `node` against `other`, which is `None` if it is no node.
    pub fn retarget(&self, mut node: NodeId, other: Option<NodeId>) -> NodeId {
        while let Some(host) = self.containing_shadow_host(node) {
            let mut enclosing = std::iter::successors(other, |&other| self.containing_shadow_host(other));
            if enclosing.any(|other| self.node(other).scope == self.node(node).scope) {
                break;
            }
            node = host;
        }
        node
    }
}
