//! The system's fonts, for the characters that the bundled ones lack. A renderer cannot open them itself.

use std::{fs, path::PathBuf, sync::LazyLock};

use fontdb::{Database, FaceInfo, ID, Source, Stretch, Style};
use protocol::{Answer, FontAsk, Part};
use skrifa::{FontRef, MetadataProvider};

/// The files, best first, each with its best face.
static FILES: LazyLock<(Database, Vec<(PathBuf, ID)>)> = LazyLock::new(|| {
    let mut database = Database::new();
    database.load_system_fonts();
    let ranked = |face: &FaceInfo| {
        let Source::File(path) = &face.source else { return None };
        let lacks = |word| !face.post_script_name.contains(word);
        let oddness =
            (face.style != Style::Normal, face.weight.0.abs_diff(400), face.stretch != Stretch::Normal);
        Some(((oddness, lacks("Emoji"), face.monospaced, lacks("Sans"), path.clone(), face.index), face.id))
    };
    let mut faces: Vec<_> = database.faces().filter_map(ranked).collect();
    faces.sort();
    let mut files: Vec<_> = faces.into_iter().map(|((.., path, _), id)| (path, id)).collect();
    files.dedup_by(|a, b| a.0 == b.0);
    (database, files)
});

fn find(characters: &[char]) -> Vec<u32> {
    let ((database, files), mut found) = (&*FILES, vec![FontAsk::NOWHERE; characters.len()]);
    for (rank, (_, id)) in (0..).zip(files) {
        if !found.contains(&FontAsk::NOWHERE) {
            break;
        }
        database.with_face_data(*id, |data, index| {
            let Ok(charmap) = FontRef::from_index(data, index).map(|font| font.charmap()) else { return };
            for (&character, place) in characters.iter().zip(&mut found) {
                if *place == FontAsk::NOWHERE && charmap.map(character).is_some() {
                    *place = rank;
                }
            }
        });
    }
    found
}

pub(crate) fn answer(ask: FontAsk) -> Answer {
    let bytes = match ask {
        FontAsk::Find(characters) => find(&characters).into_iter().flat_map(u32::to_le_bytes).collect(),
        FontAsk::Read(rank) => {
            FILES.1.get(rank as usize).and_then(|(path, _)| fs::read(path).ok()).unwrap_or_default()
        }
    };
    Answer::at_once([Part::Chunk(bytes.into())])
}
