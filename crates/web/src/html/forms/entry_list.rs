//! What a form sends. <https://html.spec.whatwg.org/#constructing-the-form-data-set>

use bytes::Bytes;
use dom::local_name;
use engine::{Obj, Result, Thrown, Value};

use super::{
    InputType, association, button,
    form::{Locks, locked, wrapped_controls},
    input, option_value, selected_options, submission, tag, value_of,
};
use crate::{
    dom::{
        events::{EVENT, Required, event_kind},
        nodes::{Node, with_tree},
    },
    file_api::{Blob, File},
    html::custom_elements,
    ui_events::{self, Flags},
    xhr::{EntryList, EntryValue, FormData},
};

event_kind!(pub FORM_DATA_EVENT: "FormDataEvent" extends EVENT { formData: Required<Obj<FormData>> });

fn files_of(input: &Obj<Node>) -> Result<Vec<EntryValue>> {
    let mut files = input::files(input)?.files.clone();
    if files.is_empty() {
        files.push(Obj::new(File::new(Blob::new(Bytes::new(), "application/octet-stream"), String::new()))?);
    }
    Ok(files.into_iter().map(EntryValue::File).collect())
}

fn entries_of(control: &Obj<Node>, is_submitter: bool) -> Result<EntryList> {
    let (name, kind) =
        (control.attribute(&local_name!("name")).unwrap_or_default(), InputType::of_element(control));
    let is_left_out = with_tree(|tree| {
        let is_button = tag(tree, control.id) == "button" || kind.is_some_and(InputType::is_button);
        !association::is_submittable(tree, control.id)
            || association::is_disabled(tree, control.id)
            || (is_button && !(is_submitter && button::role(tree, control.id) == "submit"))
            || (kind.is_some_and(InputType::is_checkable) && !tree.is_checked(control.id))
    });
    let text = |text: &str| EntryValue::Text(text.into());
    let values = match kind {
        _ if is_left_out => return Ok(Vec::new()),
        Some(InputType::Image) => {
            let prefix = if name.is_empty() { name } else { name + "." };
            return Ok(["x", "y"].map(|axis| (format!("{prefix}{axis}"), text("0"))).into());
        }
        None if with_tree(|tree| association::is_custom_control(tree, control.id)) => {
            return Ok(custom_elements::entries_of(control));
        }
        _ if name.is_empty() => return Ok(Vec::new()),
        Some(InputType::File) => files_of(control)?,
        Some(InputType::Hidden) if name.eq_ignore_ascii_case("_charset_") => vec![text("UTF-8")],
        Some(InputType::Submit) if !control.has_attribute(&local_name!("value")) => vec![text("Submit")],
        None if control.is_html(&local_name!("select")) => with_tree(|tree| {
            let enabled =
                selected_options(tree, control.id).filter(|&option| tree.disabled(option) != Some(true));
            enabled.map(|option| text(&option_value(tree, option))).collect()
        }),
        None if !control.is_html(&local_name!("textarea")) => {
            vec![text(&control.attribute(&local_name!("value")).unwrap_or_default())]
        }
        _ => vec![text(&value_of(control))],
    };
    let direction = control.attribute(&local_name!("dirname")).filter(|name| !name.is_empty()).map(|name| {
        (name, text(if with_tree(|tree| tree.is_right_to_left(control.id)) { "rtl" } else { "ltr" }))
    });
    Ok(values.into_iter().map(|value| (name.clone(), value)).chain(direction).collect())
}

/// `None` from within the form's own `formdata` event.
pub fn construct(form: &Obj<Node>, submitter: Option<&Obj<Node>>) -> Result<Option<EntryList>> {
    locked(&form.state::<Locks>().constructing_entry_list, || {
        let mut entries = Vec::new();
        for control in wrapped_controls(form)? {
            entries.extend(entries_of(&control, Some(&control) == submitter)?);
        }
        let data = Obj::new(FormData { entries: entries.into() })?;
        ui_events::fire(form, &FORM_DATA_EVENT, "formdata", Flags::BUBBLES, |event| {
            event.with("formData", data.clone())
        })?;
        Ok(data.entries.borrow().clone())
    })
}

/// For `new FormData(form, submitter)`.
pub fn entries_of_form(form: &Value, submitter: Option<Value>) -> Result<EntryList> {
    let form = form.downcast::<Node>().filter(|form| form.is_html(&local_name!("form")));
    let form = form.ok_or_else(|| Thrown::type_error("parameter 1 is not of type 'HTMLFormElement'."))?;
    let submitter = submitter.map(|submitter| submitter.to::<Obj<Node>>()).transpose()?;
    submitter.iter().try_for_each(|submitter| submission::check_submitter(&form, submitter))?;
    let busy = || Thrown::dom("InvalidStateError", "The form is constructing entry list.");
    construct(&form, submitter.as_ref())?.ok_or_else(busy)
}
