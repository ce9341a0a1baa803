//! <https://w3c.github.io/FileAPI/#creating-revoking>

use engine::{Members, Obj};

use super::Blob;
use crate::{agent::agent, crypto::random_uuid, fetch::loader::BlobUrlStore, html::GlobalScope};

/// Puts `URL`'s static methods.
pub fn define(members: &mut Members) {
    members.static_method("createObjectURL", |blob: Obj<Blob>| {
        let url = format!("blob:{}/{}", GlobalScope::current().origin.ascii_serialization(), random_uuid());
        let entry = (blob.media_type.clone(), blob.bytes.clone());
        agent().tab.state::<BlobUrlStore>().0.lock().insert(url.clone(), entry);
        url
    });
    members.static_method("revokeObjectURL", |url: String| {
        // Other threads may be about to use the URL, at an earlier time than this one's.
        let agent = agent();
        if agent.sync().is_some() {
            agent.tab.state::<BlobUrlStore>().0.lock().remove(&url);
        }
    });
}
