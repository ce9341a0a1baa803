//! The platform objects that can be copied. <https://html.spec.whatwg.org/#serializable-objects>

use std::sync::Arc;

use engine::{Class, IntoJs, Obj, PlatformObject, Result, Thrown, Value};

use crate::file_api::{Blob, File};

/// Makes a copy in the current realm.
pub(super) type Recipe = Arc<dyn Fn() -> Result<Value> + Send + Sync>;

/// `None` if the object is not serializable.
pub(super) fn recipe(object: &Value) -> Result<Option<Recipe>> {
    if object.class() == Class::DomException {
        let (name, message): (String, String) = (object.get("name")?.to()?, object.get("message")?.to()?);
        return Ok(Some(Arc::new(move || Ok(Thrown::dom(&name, &message).0))));
    }
    Ok(copy_of::<File>(object)
        .or_else(|| copy_of::<Blob>(object))
        .or_else(|| crate::geometry::copy_recipe(object)))
}

/// For a type whose data holds no handles.
fn copy_of<T: PlatformObject + Clone + Send + Sync>(object: &Value) -> Option<Recipe> {
    let data = object.downcast_ref::<T>()?.clone();
    Some(Arc::new(move || Obj::new(data.clone()).into_js()))
}
