//! The fonts that are part of the program, so that text has the same size on every machine.

use std::sync::{Arc, LazyLock};

use parley::fontique::{
    Blob, Collection, CollectionOptions, FontInfoOverride, GenericFamily, GenericFamily::*, Script,
};

use usvg::fontdb;

/// What text has when none of its families is there, as in Chromium.
pub(super) const STANDARD: &str = "Liberation Serif";

/// Each family, the others whose metrics it has, and the generic families that it stands for.
const FAMILIES: &[(&str, &[&str], &[GenericFamily])] = &[
    ("Liberation Sans", &["Arial", "Helvetica", "Arimo"], &[SansSerif, SystemUi]),
    (STANDARD, &["Times New Roman", "Times", "Tinos"], &[Serif, Cursive, Fantasy]),
    ("Liberation Mono", &["Courier New", "Courier", "Cousine"], &[Monospace]),
    ("Carlito", &["Calibri"], &[]),
    ("Caladea", &["Cambria"], &[]),
];

/// Parley tries the fallbacks for Han after those for any script, so one list serves them all.
pub(super) const ANY_SCRIPT: Script = Script::from_bytes(*b"Hani");

/// Each face, with the name of its family. Only the pages of it that are read are ever in memory.
pub(super) static FACES: LazyLock<Vec<(&str, Blob<u8>)>> = LazyLock::new(|| {
    let faces = oxml_layout::bundled_fonts::bundled_font_data();
    faces.into_iter().map(|(family, bytes)| (family, Blob::new(Arc::new(bytes)))).collect()
});

pub(super) static COLLECTION: LazyLock<Collection> = LazyLock::new(|| {
    let mut collection = Collection::new(CollectionOptions { shared: false, system_fonts: false });
    collection.register_fonts(Blob::new(Arc::new(blitz_dom::BULLET_FONT)), None);
    for (family, aliases, generics) in FAMILIES {
        for (_, face) in FACES.iter().filter(|(name, _)| name == family) {
            for name in aliases.iter().chain([family]) {
                let named = FontInfoOverride { family_name: Some(name), ..FontInfoOverride::default() };
                collection.register_fonts(face.clone(), Some(named));
            }
        }
        let id = collection.family_id(family);
        generics.iter().for_each(|&generic| collection.set_generic_families(generic, id.into_iter()));
    }
    let standard = collection.family_id(STANDARD);
    collection.set_fallbacks(ANY_SCRIPT, standard.into_iter());
    collection
});

pub(crate) fn is_bundled(file: &Blob<u8>) -> bool {
    FACES.iter().any(|(_, face)| face == file)
}

/// A face by its full name, as `local()` asks for it.
pub(super) fn local(name: &str) -> Option<Blob<u8>> {
    let names = FACES.iter().zip(["", " Bold", " Italic", " Bold Italic"].into_iter().cycle());
    names
        .into_iter()
        .find(|((family, _), style)| format!("{family}{style}").eq_ignore_ascii_case(name))
        .map(|((_, face), _)| face.clone())
}

/// An SVG lays out its own text, with fonts that it finds by the names in their files.
pub(crate) fn for_svg() -> fontdb::Database {
    let mut database = fontdb::Database::new();
    for (_, face) in FACES.iter() {
        let Some(mut info) = database
            .load_font_source(fontdb::Source::Binary(Arc::new(face.clone())))
            .first()
            .and_then(|&id| database.face(id))
            .cloned()
        else {
            continue;
        };
        let aliases = FAMILIES
            .iter()
            .filter(|(family, ..)| info.families.iter().any(|(name, _)| name == family))
            .flat_map(|row| row.1);
        // The generic families are Arial, Times New Roman and Courier New to begin with.
        info.families =
            aliases.map(|&alias| (alias.into(), fontdb::Language::English_UnitedStates)).collect();
        database.push_face_info(info);
    }
    database
}
