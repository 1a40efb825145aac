//! Setting an option by its name, as the keywords of the Python package do.

use std::any::{Any, TypeId};

use crate::error::{OrFail, Result, ensure, error};

/// A struct of options. The `options!` macro implements this.
pub trait Fields {
    /// Visits each option with the name of its field, including those of nested structs.
    fn visit(&mut self, visit: &mut dyn FnMut(&'static str, &mut dyn Field));
}

/// One value for an option.
#[derive(Debug)]
pub enum Value {
    /// The option's own parser reads this, so `0.1%` means what it does on the command line.
    Text(String),
    /// A value of the option's own type, such as arrays.
    Typed(Box<dyn Any + Send>),
}

/// A type that an option can have.
pub trait FromText: Sized + 'static {
    fn from_text(text: &str) -> Result<Self>;
}

/// One option of a struct.
pub trait Field {
    /// The type of each of its values.
    fn item_type(&self) -> TypeId;
    fn is_list(&self) -> bool;
    fn set(&mut self, values: Vec<Value>) -> Result<()>;
}

/// The container of an option's values: a single value, an `Option` or a list.
pub trait Container {
    type Item: FromText;
    const IS_LIST: bool = false;
    /// Unless this is a list, there is exactly one item.
    fn of(items: Vec<Self::Item>) -> Self;
}

impl<T: FromText> Container for T {
    type Item = T;
    fn of(mut items: Vec<T>) -> Self {
        items.remove(0)
    }
}

impl<T: FromText> Container for Option<T> {
    type Item = T;
    fn of(mut items: Vec<T>) -> Self {
        items.pop()
    }
}

impl<T: FromText> Container for Vec<T> {
    type Item = T;
    const IS_LIST: bool = true;
    fn of(items: Vec<T>) -> Self {
        items
    }
}

/// A field, with the parser of its values.
pub struct Parsed<'a, C: Container>(pub &'a mut C, pub fn(&str) -> Result<C::Item>);

impl<C: Container> Field for Parsed<'_, C> {
    fn item_type(&self) -> TypeId {
        TypeId::of::<C::Item>()
    }

    fn is_list(&self) -> bool {
        C::IS_LIST
    }

    fn set(&mut self, values: Vec<Value>) -> Result<()> {
        ensure!(
            C::IS_LIST || values.len() == 1,
            InvalidOption,
            "it takes one value, not {}",
            values.len()
        );
        let item = |value| match value {
            Value::Text(text) => self.1(&text),
            Value::Typed(any) => any
                .downcast()
                .ok()
                .map(|item| *item)
                .or_fail(|| error!(InvalidOption, "it takes a value of another type")),
        };
        *self.0 = C::of(values.into_iter().map(item).collect::<Result<_>>()?);
        Ok(())
    }
}
