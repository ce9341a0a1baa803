//! <https://html.spec.whatwg.org/#tables>

use std::time::Duration;

use dom::{LocalName, NodeId, Tree, local_name, names};
use engine::{Interface, Members, Obj, Opt, Result, Thrown};

use super::{
    html_interface,
    interfaces::{ElementTable, implements},
    reactions::{CeReactions, create_element},
    reflection::{Reflected, Unchecked, boolean, clamped, enumerated, null_as_empty, string},
};
use crate::agent::spend;
use crate::dom::{
    collections::Collection,
    nodes::{Node, find, mutation, receiver, store, with_tree},
};

pub const ELEMENTS: ElementTable = &[
    (&CAPTION, "caption"),
    (&CELL, "td th"),
    (&COLUMN, "col colgroup"),
    (&ROW, "tr"),
    (&SECTION, "tbody tfoot thead"),
    (&TABLE, "table"),
];

receiver!(ThisTable: html "table");
receiver!(ThisRow: html "tr");
receiver!(ThisCell: html "td" | "th");

const VISIT_COST: Duration = Duration::from_nanos(2);

type List = fn(&Tree, NodeId) -> Vec<NodeId>;

fn has_tag(tree: &Tree, node: NodeId, tags: &[&str]) -> bool {
    tree.html_name(node).is_some_and(|name| tags.contains(&&**name))
}

fn children(tree: &Tree, parent: NodeId, tags: &[&str]) -> Vec<NodeId> {
    tree.children(parent).inspect(|_| spend(VISIT_COST)).filter(|&child| has_tag(tree, child, tags)).collect()
}

fn cells(tree: &Tree, row: NodeId) -> Vec<NodeId> {
    children(tree, row, &["td", "th"])
}

fn bodies(tree: &Tree, table: NodeId) -> Vec<NodeId> {
    children(tree, table, &["tbody"])
}

/// Of a section, or of a table in the order in which it shows them.
fn rows(tree: &Tree, parent: NodeId) -> Vec<NodeId> {
    if !has_tag(tree, parent, &["table"]) {
        return children(tree, parent, &["tr"]);
    }
    let parts = [&["thead"][..], &["tbody", "tr"], &["tfoot"]]
        .into_iter()
        .flat_map(|tags| children(tree, parent, tags));
    parts
        .flat_map(
            |part| if has_tag(tree, part, &["tr"]) { vec![part] } else { children(tree, part, &["tr"]) },
        )
        .collect()
}

fn create(sibling: &Node, tag: LocalName) -> Result<Obj<Node>> {
    store::sweep()?;
    create_element(&sibling.document()?, names::html(tag), None)
}

/// The item at `index`, or `None` for -1, and for the end if `allows_end`.
fn item_at(parent: &Node, list: List, index: i32, allows_end: bool) -> Result<Option<NodeId>> {
    if index == -1 {
        return Ok(None);
    }
    let items = with_tree(|tree| list(tree, parent.id));
    let place = usize::try_from(index).ok().filter(|&place| place < items.len() + usize::from(allows_end));
    let outside = || Thrown::dom("IndexSizeError", format!("The index provided ({index}) is out of range."));
    place.map(|place| items.get(place).copied()).ok_or_else(outside)
}

fn insert(parent: &Obj<Node>, list: List, tag: LocalName, index: Option<i32>) -> Result<Obj<Node>> {
    let item = create(parent, tag)?;
    let before = item_at(parent, list, index.unwrap_or(-1), true)?;
    let holder = with_tree(|tree| match before {
        Some(before) => tree.parent(before),
        None if has_tag(tree, parent.id, &["table"]) => last_section(tree, parent.id),
        None => Some(parent.id),
    });
    match holder {
        Some(holder) => mutation::insert(holder, item.id, before)?,
        None => {
            let body = create(parent, local_name!("tbody"))?;
            mutation::append(body.id, item.id)?;
            mutation::append(parent.id, body.id)?;
        }
    }
    Ok(item)
}

/// What holds the table's last row, or else its last body. Found from the end, so that adding rows is linear.
fn last_section(tree: &Tree, table: NodeId) -> Option<NodeId> {
    let backwards =
        |parent| std::iter::successors(tree.last_child(parent), |&child| tree.previous_sibling(child));
    let is_row = |node| has_tag(tree, node, &["tr"]);
    let holder = [&["tfoot"][..], &["tbody", "tr"], &["thead"]].into_iter().find_map(|tags| {
        let mut parts = backwards(table).filter(|&part| has_tag(tree, part, tags));
        parts.find_map(
            |part| if is_row(part) { Some(table) } else { backwards(part).any(is_row).then_some(part) },
        )
    });
    holder.or_else(|| bodies(tree, table).pop())
}

fn define_list(members: &mut Members, interface: &'static Interface, name: &'static str, list: List) {
    members.getter(name, move |this: Unchecked| {
        let parent = this.check(interface)?;
        parent.same_object(name, || Collection::table_parts(&parent, list).into_html_collection())
    });
}

/// `names` are those of the collection, of the two methods and of the items' tag.
fn define_editable_list(
    members: &mut Members,
    interface: &'static Interface,
    names: [&'static str; 4],
    list: List,
) {
    let [collection, insert_method, delete_method, tag] = names;
    define_list(members, interface, collection, list);
    members.method(insert_method, move |this: Unchecked, Opt(index), _: CeReactions| {
        insert(&this.check(interface)?, list, tag.into(), index)
    });
    members.method(delete_method, move |this: Unchecked, index: i32, _: CeReactions| {
        let parent = this.check(interface)?;
        let item =
            item_at(&parent, list, index, false)?.or_else(|| with_tree(|tree| list(tree, parent.id).pop()));
        item.map_or(Ok(()), mutation::remove)
    });
}

const ROW_NAMES: [&str; 4] = ["rows", "insertRow", "deleteRow", "tr"];

/// A table's caption, head or foot.
fn part(table: &Node, tag: &str) -> Result<Option<Obj<Node>>> {
    find(|tree| tree.children(table.id).find(|&child| has_tag(tree, child, &[tag])))
}

fn set_part(table: &Node, tag: &str, new: Option<&Obj<Node>>) -> Result<()> {
    part(table, tag)?.map_or(Ok(()), |old| mutation::remove(old.id))?;
    let before = with_tree(|tree| match tag {
        "caption" => tree.first_child(table.id),
        "thead" => {
            tree.element_children(table.id).find(|&child| !has_tag(tree, child, &["caption", "colgroup"]))
        }
        _ => None,
    });
    new.map_or(Ok(()), |new| mutation::pre_insert(table.id, new.id, before))
}

fn define_part(members: &mut Members, interface: &'static Interface, names: [&'static str; 4]) {
    let [property, create_method, delete_method, tag] = names;
    members.attribute(
        property,
        move |this: ThisTable| part(&this, tag),
        move |this: ThisTable, new: Option<Obj<Node>>, _: CeReactions| match new
            .as_ref()
            .map(|new| with_tree(|tree| (implements(tree, new.id, interface), has_tag(tree, new.id, &[tag]))))
        {
            Some((false, _)) => {
                Err(Thrown::type_error(format!("The provided value is not of type '{}'.", interface.name)))
            }
            Some((_, false)) => Err(Thrown::dom("HierarchyRequestError", format!("Not a {tag} element."))),
            _ => set_part(&this, tag, new.as_ref()),
        },
    );
    members.method(create_method, move |this: ThisTable, _: CeReactions| match part(&this, tag)? {
        Some(existing) => Ok(existing),
        None => create(&this, tag.into()).and_then(|new| set_part(&this, tag, Some(&new)).map(|()| new)),
    });
    members.method(delete_method, move |this: ThisTable, _: CeReactions| set_part(&this, tag, None));
}

/// An item's place in the list of its parent, if that has one of the tags, or else of its grandparent.
fn index_in(item: &Node, list: List, tags: &[&str]) -> i64 {
    let index = with_tree(|tree| {
        let holder =
            tree.inclusive_ancestors(item.id).skip(1).take(2).find(|&node| has_tag(tree, node, tags))?;
        list(tree, holder).into_iter().position(|other| other == item.id)
    });
    index.map_or(-1, |index| index as i64)
}

const ALIGN: Reflected = string("align");
const BG_COLOR: Reflected = null_as_empty("bgColor");
const CH: Reflected = string("ch").of("char");
const CH_OFF: Reflected = string("chOff").of("charoff");
const V_ALIGN: Reflected = string("vAlign");

html_interface!(TABLE: "HTMLTableElement", [
    ALIGN, string("border"), string("frame"), string("rules"), string("summary"), string("width"), BG_COLOR,
    null_as_empty("cellPadding"), null_as_empty("cellSpacing"),
], |members| {
    define_part(members, &CAPTION, ["caption", "createCaption", "deleteCaption", "caption"]);
    define_part(members, &SECTION, ["tHead", "createTHead", "deleteTHead", "thead"]);
    define_part(members, &SECTION, ["tFoot", "createTFoot", "deleteTFoot", "tfoot"]);
    define_list(members, &TABLE, "tBodies", bodies);
    define_editable_list(members, &TABLE, ROW_NAMES, rows);
    members.method("createTBody", |this: ThisTable, _: CeReactions| {
        let body = create(&this, local_name!("tbody"))?;
        let before = with_tree(|tree| tree.next_sibling(bodies(tree, this.id).pop()?));
        mutation::insert(this.id, body.id, before).map(|()| body)
    });
});

html_interface!(CAPTION: "HTMLTableCaptionElement", [ALIGN]);
html_interface!(COLUMN: "HTMLTableColElement", [clamped("span", 1, 1, 1000), ALIGN, CH, CH_OFF, V_ALIGN, string("width")]);
html_interface!(SECTION: "HTMLTableSectionElement", [ALIGN, CH, CH_OFF, V_ALIGN], |members| {
    define_editable_list(members, &SECTION, ROW_NAMES, rows);
});

html_interface!(ROW: "HTMLTableRowElement", [ALIGN, CH, CH_OFF, V_ALIGN, BG_COLOR], |members| {
    members.getter("rowIndex", |this: ThisRow| index_in(&this, rows, &["table"]));
    members.getter("sectionRowIndex", |this: ThisRow| index_in(&this, rows, &["table", "thead", "tbody", "tfoot"]));
    define_editable_list(members, &ROW, ["cells", "insertCell", "deleteCell", "td"], cells);
});

html_interface!(CELL: "HTMLTableCellElement", [
    clamped("colSpan", 1, 1, 1000), clamped("rowSpan", 1, 0, 65534), string("headers"), string("abbr"),
    enumerated("scope", &["row", "col", "rowgroup", "colgroup"], "", ""),
    ALIGN, string("axis"), string("height"), string("width"), CH, CH_OFF, boolean("noWrap"), V_ALIGN, BG_COLOR,
], |members| members.getter("cellIndex", |this: ThisCell| index_in(&this, cells, &["tr"])));
