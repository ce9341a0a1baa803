//! <https://html.spec.whatwg.org/#forms>
//!
//! Form owners, values that are not dirty and validity are worked out when asked for, so building a page pays for none.

mod association;
mod button;
mod collections;
mod entry_list;
mod form;
mod gauges;
mod input;
mod keys;
mod label;
mod output;
mod select;
mod selection;
mod submission;
mod text_control;
mod textarea;
mod validation;

use std::time::Duration;

pub use association::{associate_by_parser, form_owner, is_disabled, is_listed};
use dom::{LocalName, NodeId, Tree, local_name};
use engine::{Interface, Properties};
pub use entry_list::entries_of_form;
pub use form::stops_at;
pub use input::{InputType, radio_group, rewind_segments};
pub use keys::{handle_character, handle_enter, handle_key};
pub use label::{labeled_control, labels_of};
use select::{option, selectedness};
pub use select::{
    option::{OPTION_CONSTRUCTOR, label_of, option_value},
    selectedness::{choose_as_user, options_of, selected_options},
};
pub use selection::{Direction, Selection, announce_selection, select_all, select_range, selection};
pub use text_control::{commit_edit, is_text_control, length_limit, set_text_as_user, shown_text, value_of};
pub use validation::{
    constraints::{validate, validity_of},
    messages::validation_message,
    pseudo_classes::{refresh_all_states, refresh_own_states, refresh_states},
    validity::{Faults, state_validity, will_validate},
};

use super::elements::{interfaces::ElementTable, steps::Steps};

/// Of each node that a search for controls passes.
const VISIT_COST: Duration = Duration::from_nanos(2);

pub const ELEMENTS: ElementTable = &[
    (&button::HTML_BUTTON_ELEMENT, "button"),
    (&form::HTML_FIELD_SET_ELEMENT, "fieldset"),
    (&form::HTML_FORM_ELEMENT, "form"),
    (&form::HTML_LEGEND_ELEMENT, "legend"),
    (&gauges::HTML_METER_ELEMENT, "meter"),
    (&gauges::HTML_PROGRESS_ELEMENT, "progress"),
    (&input::HTML_INPUT_ELEMENT, "input"),
    (&label::HTML_LABEL_ELEMENT, "label"),
    (&option::HTML_DATA_LIST_ELEMENT, "datalist"),
    (&option::HTML_OPT_GROUP_ELEMENT, "optgroup"),
    (&option::HTML_OPTION_ELEMENT, "option"),
    (&output::HTML_OUTPUT_ELEMENT, "output"),
    (&select::HTML_SELECT_ELEMENT, "select"),
    (&textarea::HTML_TEXT_AREA_ELEMENT, "textarea"),
];

pub const EXPOSED: &[&Interface] = &[
    &collections::HTML_FORM_CONTROLS_COLLECTION,
    &collections::RADIO_NODE_LIST,
    &validation::constraints::VALIDITY_STATE,
    &entry_list::FORM_DATA_EVENT.interface,
    &select::HTML_OPTIONS_COLLECTION,
    &submission::SUBMIT_EVENT.interface,
];

/// The forms' part of the table of element steps.
#[inline]
pub fn steps_for(name: &LocalName) -> &'static [&'static Steps] {
    use super::elements::steps::row;

    match *name {
        local_name!("button") => row!(association::STEPS, button::STEPS),
        local_name!("fieldset") | local_name!("object") | local_name!("output") => row!(association::STEPS),
        local_name!("input") => row!(association::STEPS, input::STEPS),
        local_name!("label") => row!(label::STEPS),
        local_name!("optgroup") => row!(selectedness::GROUP_STEPS),
        local_name!("option") => row!(selectedness::OPTION_STEPS),
        local_name!("select") => row!(association::STEPS, selectedness::SELECT_STEPS),
        local_name!("textarea") => row!(association::STEPS, textarea::STEPS),
        _ => &[],
    }
}

#[inline]
pub fn properties_of(tree: &Tree, node: NodeId) -> Option<&'static dyn Properties> {
    match *tree.html_name(node)? {
        local_name!("form") => Some(&collections::FormProperties),
        local_name!("select") => Some(&select::SelectProperties),
        _ => None,
    }
}

/// The local name of an HTML element, or else the empty string.
fn tag(tree: &Tree, node: NodeId) -> &str {
    tree.html_name(node).map_or("", |name| name)
}
