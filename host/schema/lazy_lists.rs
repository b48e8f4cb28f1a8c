//! Lists whose items are made while they are written, so that a large document is never in memory.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer};
use std::borrow::Cow;

/// A JSON array of the items of the iterator that the function returns.
pub struct StreamedArray<F>(pub F);

impl<F, I> Serialize for StreamedArray<F>
where
    F: Fn() -> I,
    I: Iterator<Item: Serialize>,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// A list that makes an item from its index each time that the item is needed.
pub struct LazyList<'a, T> {
    length: usize,
    make_item: Box<dyn Fn(usize) -> T + 'a>,
}

impl<'a, T> LazyList<'a, T> {
    pub fn new(length: usize, make_item: impl Fn(usize) -> T + 'a) -> Self {
        Self { length, make_item: Box::new(make_item) }
    }

    pub fn item(&self, index: usize) -> T {
        (self.make_item)(index)
    }

    pub fn items(&self) -> impl Iterator<Item = T> {
        (0..self.length).map(|index| self.item(index))
    }
}

impl<T: Serialize> Serialize for LazyList<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.items())
    }
}

impl<T: JsonSchema> JsonSchema for LazyList<'_, T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        Vec::<T>::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Vec::<T>::json_schema(generator)
    }
}
