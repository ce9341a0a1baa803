//! Messages written straight into bytes, with no struct for each: a long run has many millions.
//! <https://protobuf.dev/programming-guides/encoding/>

pub struct Message<'a>(pub &'a mut Vec<u8>);

impl Message<'_> {
    #[inline]
    fn varint(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
    }

    #[inline]
    pub fn number(&mut self, field: u64, value: u64) {
        self.varint(field << 3);
        self.varint(value);
    }

    #[inline]
    pub fn fixed(&mut self, field: u64, bits: u64) {
        self.varint(field << 3 | 1);
        self.0.extend_from_slice(&bits.to_le_bytes());
    }

    #[inline]
    pub fn text(&mut self, field: u64, text: &str) {
        self.nest(field, |message| message.0.extend_from_slice(text.as_bytes()));
    }

    /// Leaves one byte for the length, which is nearly always enough.
    #[inline]
    pub fn nest(&mut self, field: u64, fill: impl FnOnce(&mut Message)) {
        self.varint(field << 3 | 2);
        self.0.push(0);
        let start = self.0.len();
        fill(self);
        match self.0.len() - start {
            length @ ..0x80 => self.0[start - 1] = length as u8,
            _ => self.widen_length(start),
        }
    }

    #[cold]
    fn widen_length(&mut self, start: usize) {
        let content = self.0.split_off(start);
        self.0.pop();
        self.varint(content.len() as u64);
        self.0.extend(content);
    }
}
