//! <https://w3c.github.io/FileAPI/#filelist-section>

use engine::{Key, Obj, Properties, Property, Result, This, Value, WellKnown, interface, native};

use super::File;

#[derive(Default)]
pub struct FileList {
    pub files: Vec<Obj<File>>,
}

native!(FileList: FILE_LIST, trace { files }, properties);

impl Properties for FileList {
    fn get(&self, _: &Value, key: &Key) -> Result<Option<Property>> {
        let file = key.as_index().and_then(|index| self.files.get(index as usize));
        Ok(file.map(|file| Property { value: file.as_value().clone(), writable: false, enumerable: true }))
    }

    fn keys(&self, _: &Value) -> Result<Vec<Key>> {
        Ok((0..self.files.len() as u32).map(Key::index).collect())
    }
}

interface!(pub FILE_LIST: "FileList", |members| {
    members.getter("length", |this: This<FileList>| this.files.len());
    members.method("item", |this: This<FileList>, index: u32| this.files.get(index as usize).cloned());
    members.customize(|prototype| {
        prototype.define_hidden(&WellKnown::Iterator.into(), Value::array_prototype().get("values")?)
    });
});
