//! The platform objects that can be copied. <https://html.spec.whatwg.org/#serializable-objects>

use engine::{Class, IntoJs, Obj, Result, Thrown, Value};
use serde::{Deserialize, Serialize};

use crate::{
    file_api::{Blob, File, FileList},
    geometry::Shape,
};

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Recipe {
    DomException { name: String, message: String },
    File(File),
    Blob(Blob),
    FileList(Vec<File>),
    Shape(Shape),
}

impl Recipe {
    /// Makes a copy in the current realm.
    pub fn make(&self) -> Result<Value> {
        match self {
            Self::DomException { name, message } => Ok(Thrown::dom(name, message).0),
            Self::File(file) => Obj::new(file.clone()).into_js(),
            Self::FileList(files) => {
                Obj::new(FileList { files: files.iter().cloned().map(Obj::new).collect::<Result<_>>()? })
                    .into_js()
            }
            Self::Shape(shape) => shape.make(),
            Self::Blob(blob) => Obj::new(blob.clone()).into_js(),
        }
    }
}

/// `None` if the object is not serializable.
pub(super) fn recipe(object: &Value) -> Result<Option<Recipe>> {
    if object.class() == Class::DomException {
        let (name, message) = (object.get("name")?.to()?, object.get("message")?.to()?);
        return Ok(Some(Recipe::DomException { name, message }));
    }
    if let Some(list) = object.downcast_ref::<FileList>() {
        return Ok(Some(Recipe::FileList(list.files.iter().map(|file| File::clone(file)).collect())));
    }
    let file = object.downcast_ref::<File>().cloned().map(Recipe::File);
    let blob = || object.downcast_ref::<Blob>().cloned().map(Recipe::Blob);
    Ok(file.or_else(blob).or_else(|| Shape::of(object).map(Recipe::Shape)))
}
