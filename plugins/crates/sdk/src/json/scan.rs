//! Finds where a string, an array or an object ends, sixteen bytes at a time.

use super::Fault;
use wide::u8x16;

const BLOCK: usize = 16;
/// How deep arrays and objects may nest.
pub const DEEPEST: u32 = u128::BITS;

/// Spaces fill up a short block.
#[inline(always)]
fn block(bytes: &[u8]) -> u8x16 {
    u8x16::from_array(bytes.first_chunk().copied().unwrap_or_else(|| padded(bytes)))
}

#[cold]
fn padded(bytes: &[u8]) -> [u8; BLOCK] {
    std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(b' '))
}

#[inline(always)]
fn equal(block: u8x16, byte: u8) -> u8x16 {
    block.simd_eq(u8x16::splat(byte))
}

/// A bit for each byte that is not plain: a quote, a backslash, a control character or one beyond ASCII.
#[inline(always)]
fn stops(block: u8x16) -> u32 {
    (equal(block, b'"') | equal(block, b'\\') | block.simd_le(u8x16::splat(0x1f)) | block).to_bitmask()
}

/// The length of a string's contents, given what follows its opening quote, and whether they are all plain.
#[inline(always)]
pub fn string(bytes: &[u8]) -> Result<(usize, bool), Fault> {
    let length = bytes.first_chunk().map_or(BLOCK, |block| stops(u8x16::from_array(*block)).trailing_zeros() as usize);
    if length < BLOCK && bytes[length] == b'"' { Ok((length, true)) } else { long_string(bytes) }
}

#[inline(never)]
fn long_string(bytes: &[u8]) -> Result<(usize, bool), Fault> {
    let (mut at, mut is_plain) = (0, true);
    while let Some(rest @ [_, ..]) = bytes.get(at..) {
        let stops = stops(block(rest));
        if stops == 0 {
            at += BLOCK;
            continue;
        }
        at += stops.trailing_zeros() as usize;
        match bytes[at] {
            b'"' => return Ok((at, is_plain)),
            0 => return Err(Fault::zeroed()),
            stop => (at, is_plain) = (at + 1 + usize::from(stop == b'\\'), false),
        }
    }
    Err(Fault::RanOut)
}

/// Passes over an array or an object that may come in pieces. It checks that the brackets pair up, and little else.
#[derive(Default)]
pub struct Skipper {
    depth: u32,
    /// A bit for each open bracket, the innermost lowest: whether it is a brace.
    braces: u128,
    in_string: bool,
    is_escaped: bool,
}

impl Skipper {
    /// How many of these bytes still belong to the value, or None if it goes on after them.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<Option<usize>, Fault> {
        let (mut in_string, mut escaped) = (self.in_string, u64::from(self.is_escaped));
        for (number, piece) in bytes.chunks(2 * BLOCK).enumerate() {
            let halves = [block(piece), block(piece.get(BLOCK..).unwrap_or_default())];
            let bits = |low: u8x16, high: u8x16| u64::from(low.to_bitmask() | high.to_bitmask() << BLOCK);
            let mut quotes = bits(equal(halves[0], b'"'), equal(halves[1], b'"')) & !escaped;
            let mut marks = bits(marks(halves[0]), marks(halves[1])) & !std::mem::take(&mut escaped);
            while marks != 0 {
                let at = marks.trailing_zeros();
                marks &= marks - 1;
                let is_quoted = in_string ^ is_odd(quotes & ((1 << at) - 1));
                match piece[at as usize] {
                    0 => return Err(Fault::zeroed()),
                    b'\\' => {
                        (quotes, marks, escaped) = (quotes & !(2 << at), marks & !(2 << at), 2 << at >> piece.len())
                    }
                    _ if is_quoted => {}
                    bracket if self.is_closed_by(bracket)? => return Ok(Some(number * 2 * BLOCK + at as usize + 1)),
                    _ => {}
                }
            }
            in_string ^= is_odd(quotes);
        }
        (self.in_string, self.is_escaped) = (in_string, escaped != 0);
        Ok(None)
    }

    fn is_closed_by(&mut self, bracket: u8) -> Result<bool, Fault> {
        let is_brace = u128::from(matches!(bracket, b'{' | b'}'));
        (self.depth, self.braces) = match bracket {
            b'[' | b'{' if self.depth == DEEPEST => return Err(Fault::TooDeep),
            b'[' | b'{' => (self.depth + 1, self.braces << 1 | is_brace),
            _ if self.depth > 0 && self.braces & 1 == is_brace => (self.depth - 1, self.braces >> 1),
            _ => return Err(Fault::Malformed("its brackets do not pair up".into())),
        };
        Ok(self.depth == 0)
    }
}

/// Brackets, backslashes and zero bytes.
#[inline(always)]
fn marks(block: u8x16) -> u8x16 {
    // Square brackets differ from braces in this bit alone.
    let folded = block | u8x16::splat(0x20);
    equal(folded, b'{') | equal(folded, b'}') | equal(block, b'\\') | equal(block, 0)
}

fn is_odd(bits: u64) -> bool {
    bits.count_ones() % 2 == 1
}
