//! Finds where a string, an array or an object ends, sixteen bytes at a time with SIMD.
//!
//! A "mask" has one bit for each byte of a block, with the first byte in the lowest bit. A "plain"
//! string contains only ASCII, without escapes or control characters.

use super::error::JsonError;
use wide::u8x16;

const BLOCK_BYTES: usize = 16;
/// How deep arrays and objects may nest. [`Skipper`] keeps one bit for each level.
pub const MAX_DEPTH: u32 = u128::BITS;

/// Loads the first sixteen bytes. If there are fewer, they are padded with spaces.
#[inline(always)]
fn load_block(bytes: &[u8]) -> u8x16 {
    u8x16::from_array(bytes.first_chunk().copied().unwrap_or_else(|| padded(bytes)))
}

#[cold]
fn padded(bytes: &[u8]) -> [u8; BLOCK_BYTES] {
    std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(b' '))
}

#[inline(always)]
fn equal(block: u8x16, byte: u8) -> u8x16 {
    block.simd_eq(u8x16::splat(byte))
}

/// Returns the mask of quotes, backslashes, control characters and non-ASCII bytes.
#[inline(always)]
fn non_plain_mask(block: u8x16) -> u32 {
    let is_control = block.simd_le(u8x16::splat(0x1f));
    // A mask is made of the top bit of each byte, which a non-ASCII byte already has set.
    (equal(block, b'"') | equal(block, b'\\') | is_control | block).to_bitmask()
}

/// The contents of a string, between its quotes.
pub struct StringContents {
    pub length: usize,
    pub is_plain: bool,
}

/// Measures a string, given the bytes after its opening quote.
#[inline(always)]
pub fn string(bytes: &[u8]) -> Result<StringContents, JsonError> {
    if let Some(block) = bytes.first_chunk() {
        let length = non_plain_mask(u8x16::from_array(*block)).trailing_zeros() as usize;
        if length < BLOCK_BYTES && bytes[length] == b'"' {
            return Ok(StringContents { length, is_plain: true });
        }
    }
    long_string(bytes)
}

/// Measures a string that is not plain or does not end within the first block.
#[inline(never)]
fn long_string(bytes: &[u8]) -> Result<StringContents, JsonError> {
    let mut length = 0;
    let mut is_plain = true;
    while let Some(rest @ [_, ..]) = bytes.get(length..) {
        let mask = non_plain_mask(load_block(rest));
        if mask == 0 {
            length += BLOCK_BYTES;
            continue;
        }
        length += mask.trailing_zeros() as usize;
        match bytes[length] {
            b'"' => return Ok(StringContents { length, is_plain }),
            0 => return Err(JsonError::zero_byte()),
            byte => {
                // The byte after a backslash is skipped too.
                length += 1 + usize::from(byte == b'\\');
                is_plain = false;
            }
        }
    }
    Err(JsonError::UnexpectedEnd)
}

/// Finds the end of an array or an object that may arrive in several chunks. The skipper checks
/// that the brackets match, and little else.
#[derive(Default)]
pub struct Skipper {
    depth: u32,
    /// A stack with one bit for each open bracket, innermost lowest. The bit is set for a brace.
    open_braces: u128,
    in_string: bool,
    /// Whether the last chunk ended in a backslash, which escapes the first byte of the next.
    is_next_escaped: bool,
}

impl Skipper {
    /// Returns how many of these bytes belong to the value, or `None` if it continues after them.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<Option<usize>, JsonError> {
        let mut in_string = self.in_string;
        // This mask has its lowest bit set if the first byte of the next two blocks is escaped.
        let mut escaped = u64::from(self.is_next_escaped);
        for (pair_number, pair) in bytes.chunks(2 * BLOCK_BYTES).enumerate() {
            let low = load_block(pair);
            let high = load_block(pair.get(BLOCK_BYTES..).unwrap_or_default());
            let mut quotes = joined_mask(equal(low, b'"'), equal(high, b'"')) & !escaped;
            let mut specials = joined_mask(special_bytes(low), special_bytes(high)) & !escaped;
            escaped = 0;
            while specials != 0 {
                let index = specials.trailing_zeros();
                specials &= specials - 1;
                let is_quoted = in_string ^ has_odd_count(quotes & ((1 << index) - 1));
                match pair[index as usize] {
                    0 => return Err(JsonError::zero_byte()),
                    b'\\' => {
                        let next_byte: u64 = 2 << index;
                        quotes &= !next_byte;
                        specials &= !next_byte;
                        escaped = next_byte >> pair.len();
                    }
                    bracket => {
                        if !is_quoted && self.track_bracket(bracket)? {
                            return Ok(Some(pair_number * 2 * BLOCK_BYTES + index as usize + 1));
                        }
                    }
                }
            }
            in_string ^= has_odd_count(quotes);
        }
        self.in_string = in_string;
        self.is_next_escaped = escaped != 0;
        Ok(None)
    }

    /// Updates the stack of open brackets, and returns whether this bracket ends the value.
    fn track_bracket(&mut self, bracket: u8) -> Result<bool, JsonError> {
        let is_brace = u128::from(matches!(bracket, b'{' | b'}'));
        if matches!(bracket, b'[' | b'{') {
            if self.depth == MAX_DEPTH {
                return Err(JsonError::TooDeep);
            }
            self.depth += 1;
            self.open_braces = self.open_braces << 1 | is_brace;
        } else {
            if self.depth == 0 || self.open_braces & 1 != is_brace {
                return Err(JsonError::Malformed("the brackets do not match".into()));
            }
            self.depth -= 1;
            self.open_braces >>= 1;
        }
        Ok(self.depth == 0)
    }
}

/// Selects the brackets, backslashes and zero bytes.
#[inline(always)]
fn special_bytes(block: u8x16) -> u8x16 {
    // Setting this bit turns square brackets into braces.
    let folded = block | u8x16::splat(0x20);
    equal(folded, b'{') | equal(folded, b'}') | equal(block, b'\\') | equal(block, 0)
}

#[inline(always)]
fn joined_mask(low: u8x16, high: u8x16) -> u64 {
    u64::from(low.to_bitmask() | high.to_bitmask() << BLOCK_BYTES)
}

fn has_odd_count(mask: u64) -> bool {
    mask.count_ones() % 2 == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_skipper_refuses_damage() {
        let too_deep = "[".repeat(MAX_DEPTH as usize + 1);
        for text in ["[{]}", "[\"a\0\"]", &too_deep] {
            assert!(Skipper::default().feed(text.as_bytes()).is_err(), "{text}");
        }
    }

    #[test]
    fn an_escaped_quote_ends_no_string_wherever_it_is_in_a_block() {
        for padding in 0..4 * BLOCK_BYTES {
            let contents = format!(r#"{}\"]"#, "a".repeat(padding));
            let array = format!(r#"["{contents}"]"#);
            assert_eq!(Skipper::default().feed(array.as_bytes()).unwrap(), Some(array.len()));
            assert_eq!(string(&array.as_bytes()[2..]).unwrap().length, contents.len());
        }
    }
}
