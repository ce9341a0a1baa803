//! Where focus goes as dialogs and popovers open and close. Nothing can have focus yet.

use engine::{Obj, Result};

use crate::dom::nodes::Node;

pub fn remember(_element: &Obj<Node>) -> Result<()> {
    Ok(())
}

pub fn enter(_element: &Obj<Node>) -> Result<()> {
    Ok(())
}

pub fn restore(_element: &Obj<Node>, _always: bool) -> Result<()> {
    Ok(())
}
