//! The ways in which two values can compare.

use std::cmp::Ordering;

/// How two values compare. A relation is a set of the three possible orders, with one bit for each.
#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Less = 0b001,
    Equal = 0b010,
    AtMost = 0b011,
    Greater = 0b100,
    Unequal = 0b101,
    AtLeast = 0b110,
}

impl Relation {
    pub fn of(operator: &str) -> Option<Self> {
        match operator {
            "<" => Some(Self::Less),
            "<=" => Some(Self::AtMost),
            ">" => Some(Self::Greater),
            ">=" => Some(Self::AtLeast),
            "==" | "===" | "is" => Some(Self::Equal),
            "!=" | "!==" | "is not" => Some(Self::Unequal),
            _ => None,
        }
    }

    /// The relation that is true when exactly one of these two is. Returns `None` if that is always
    /// or never the case.
    pub fn difference(self, other: Self) -> Option<Self> {
        let bits = self as u8 ^ other as u8;
        [Self::Less, Self::Equal, Self::AtMost, Self::Greater, Self::Unequal, Self::AtLeast]
            .into_iter()
            .find(|relation| *relation as u8 == bits)
    }

    /// The relation that is true when this one is false.
    pub fn opposite(self) -> Self {
        match self {
            Self::Less => Self::AtLeast,
            Self::Equal => Self::Unequal,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::Unequal => Self::Equal,
            Self::AtLeast => Self::Less,
        }
    }

    /// The relation that says the same when its two sides are exchanged.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            Self::Equal | Self::Unequal => self,
        }
    }

    /// Whether no two values can be in both relations.
    pub fn excludes(self, other: Self) -> bool {
        self as u8 & other as u8 == 0
    }

    /// Whether the relation is true of two values in this order.
    pub fn includes(self, order: Ordering) -> bool {
        let order = match order {
            Ordering::Less => Self::Less,
            Ordering::Equal => Self::Equal,
            Ordering::Greater => Self::Greater,
        };
        self as u8 & order as u8 != 0
    }
}
