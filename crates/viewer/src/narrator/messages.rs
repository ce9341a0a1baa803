//! The processes, and what passes between them and their threads.

use trace::MessageKind;

use super::{Narrator, micros};
use crate::model::{Message, NONE};

impl Narrator<'_> {
    /// Call it after the last step.
    pub(super) fn list_messages(&mut self) {
        self.run.processes = self.graph.processes();
        let end = self.now;
        for message in self.graph.messages().into_iter().take_while(|message| message.sent <= end) {
            let task = message.span.filter(|_| message.kind != MessageKind::Request);
            let row = Message {
                from: self.text(message.from.to_string()),
                to: self.text(message.to.to_string()),
                route: self.text(message.route()),
                text: self.text(self.words.message(&message)),
                sent: micros(message.sent),
                arrived: micros(message.arrived),
                step: task.map_or(NONE, |span| self.run.links.step[span]),
            };
            self.run.messages.push(row);
        }
    }
}
