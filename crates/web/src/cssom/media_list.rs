//! <https://drafts.csswg.org/cssom/#the-medialist-interface>

use dom::style::parse_media_queries;
use engine::{Members, Obj, Result, This, Thrown, interface, native};

use super::{indexed, rule_list::Block};
use crate::dom::{collections::define_iteration, nodes::NullAsEmpty};

/// A view of a block's prelude.
struct MediaList {
    block: Obj<Block>,
}

native!(MediaList: MEDIA_LIST, trace { block }, properties);
indexed!(MediaList);

/// The `media` of a sheet or a rule.
pub fn define_media(members: &mut Members) {
    members.forwarding("media", "mediaText", |this: This<Block>| {
        this.same_object(&this.media, || Obj::new(MediaList { block: this.0.clone() }))
    });
}

impl MediaList {
    fn queries(&self) -> Vec<String> {
        parse_media_queries(&self.block.prelude.borrow())
    }

    fn store(&self, queries: &[String]) {
        Block::set_prelude(&self.block, queries.join(", "));
    }

    fn length(&self) -> usize {
        self.queries().len()
    }

    fn item(&self, index: u32) -> Result<Option<String>> {
        Ok(self.queries().into_iter().nth(index as usize))
    }
}

interface!(pub MEDIA_LIST: "MediaList", |members| {
    let text = |this: This<MediaList>| this.block.prelude.borrow().clone();
    members.getter("length", |this: This<MediaList>| this.length());
    members.attribute("mediaText", text, |this: This<MediaList>, NullAsEmpty(text)| this.store(&parse_media_queries(&text.text())));
    members.method("appendMedium", |this: This<MediaList>, medium: String| {
        let (queries, new) = (this.queries(), parse_media_queries(&medium));
        if matches!(&*new, [query] if !queries.contains(query)) {
            this.store(&[queries, new].concat());
        }
    });
    members.method("deleteMedium", |this: This<MediaList>, medium: String| {
        let old = parse_media_queries(&medium).join(", ");
        let (deleted, kept): (Vec<_>, Vec<_>) = this.queries().into_iter().partition(|query| *query == old);
        this.store(&kept);
        deleted.first().map(drop).ok_or_else(|| Thrown::dom("NotFoundError", format!("Failed to delete '{medium}'.")))
    });
    members.method("item", |this: This<MediaList>, index: u32| this.item(index));
    members.method("toString", text);
    define_iteration(members, false);
});
