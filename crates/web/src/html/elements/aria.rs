//! <https://w3c.github.io/aria/#ARIAMixin>

use dom::LocalName;
use engine::Members;

use super::{element_references::reflect_elements, reactions::CeReactions, reflection::set_or_remove};
use crate::dom::nodes::{ELEMENT, ThisElement};

const STRINGS: &str = "role ariaAtomic ariaAutoComplete ariaBrailleLabel ariaBrailleRoleDescription ariaBusy \
    ariaChecked ariaColCount ariaColIndex ariaColIndexText ariaColSpan ariaCurrent ariaDescription ariaDisabled \
    ariaExpanded ariaHasPopup ariaHidden ariaInvalid ariaKeyShortcuts ariaLabel ariaLevel ariaLive ariaModal \
    ariaMultiLine ariaMultiSelectable ariaOrientation ariaPlaceholder ariaPosInSet ariaPressed ariaReadOnly \
    ariaRelevant ariaRequired ariaRoleDescription ariaRowCount ariaRowIndex ariaRowIndexText ariaRowSpan \
    ariaSelected ariaSetSize ariaSort ariaValueMax ariaValueMin ariaValueNow ariaValueText";

pub const ELEMENT_PROPERTIES: [(&str, &str); 7] = [
    ("ariaActiveDescendantElement", "aria-activedescendant"),
    ("ariaControlsElements", "aria-controls"),
    ("ariaDescribedByElements", "aria-describedby"),
    ("ariaDetailsElements", "aria-details"),
    ("ariaErrorMessageElements", "aria-errormessage"),
    ("ariaFlowToElements", "aria-flowto"),
    ("ariaLabelledByElements", "aria-labelledby"),
];

pub fn string_properties() -> impl Iterator<Item = &'static str> {
    STRINGS.split(' ')
}

/// Worked out on use: every page builds `Element`, and few use these.
fn attribute_for(property: &str) -> LocalName {
    property.to_ascii_lowercase().replacen("aria", "aria-", 1).into()
}

pub fn extend_element(members: &mut Members) {
    for property in string_properties() {
        members.attribute(
            property,
            move |this: ThisElement| this.attribute(&attribute_for(property)),
            move |this: ThisElement, value: Option<String>, _: CeReactions| {
                set_or_remove(this.id, attribute_for(property), value.as_deref())
            },
        );
    }
    for (property, attribute) in ELEMENT_PROPERTIES {
        reflect_elements(members, &ELEMENT, property, attribute);
    }
}
