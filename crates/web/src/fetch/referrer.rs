//! <https://w3c.github.io/webappsec-referrer-policy/#determine-requests-referrer>

use url::{Position, Url};

use super::api::request::ReferrerPolicy;

const LONGEST: usize = 4096;

/// What a request to `target` reveals of `source`, if anything.
pub(super) fn determine(source: &Url, target: &Url, policy: ReferrerPolicy) -> Option<Url> {
    use ReferrerPolicy::*;
    let is_same_origin = source.origin() == target.origin();
    let is_downgrade = source.scheme() == "https" && target.scheme() != "https";
    let has_path = match policy {
        _ if !source.scheme().starts_with("http") => return None,
        NoReferrer => return None,
        SameOrigin if !is_same_origin => return None,
        Unset | NoReferrerWhenDowngrade | StrictOrigin | StrictOriginWhenCrossOrigin if is_downgrade => {
            return None;
        }
        Origin | StrictOrigin => false,
        Unset | OriginWhenCrossOrigin | StrictOriginWhenCrossOrigin => is_same_origin,
        NoReferrerWhenDowngrade | SameOrigin | UnsafeUrl => true,
    };
    let has_path = has_path && source.as_str().len() <= LONGEST;
    let path = if has_path { &source[Position::BeforePath..Position::AfterQuery] } else { "/" };
    Url::parse(&(source.origin().ascii_serialization() + path)).ok()
}
