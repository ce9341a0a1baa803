//! Measuring and scrolling what layout has made. <https://drafts.csswg.org/cssom-view/>

pub mod viewport;
