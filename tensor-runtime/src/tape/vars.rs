//! Several `Var`s as one value, for the users' own rules.

use super::gradients::Adjoints;
use super::var::{Link, Place};
use super::{Value, Var};
use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::any::Any;

/// A [`Link`] of any type.
pub trait AnyLink {
    fn take_adjoint(&self, adjoints: &mut Adjoints) -> Option<Rc<dyn Any>>;
    fn add_to_adjoint(&self, adjoints: &mut Adjoints, part: &dyn Any);
}

impl<A: Value> AnyLink for Link<A> {
    fn take_adjoint(&self, adjoints: &mut Adjoints) -> Option<Rc<dyn Any>> {
        adjoints.take(self).map(|adjoint| adjoint as Rc<dyn Any>)
    }

    fn add_to_adjoint(&self, adjoints: &mut Adjoints, part: &dyn Any) {
        let part = part.downcast_ref().expect("a gradient has the type of its `Var`");
        adjoints.add(self, part, "a gradient must have the extents of its `Var`");
    }
}

mod sealed {
    pub trait Sealed {}
}

/// A [`Var`], or a tuple of up to eight, an array or a `Vec` of such. Sealed.
pub trait Vars: sealed::Sealed + Clone + 'static {
    /// The same, with each `Var`'s array or number in its place.
    type Values;

    /// The same values at other places.
    #[doc(hidden)]
    fn moved(&self, place: &mut dyn FnMut(&Place) -> Rc<Place>) -> Self;

    #[doc(hidden)]
    fn list_links(&self, links: &mut Vec<Box<dyn AnyLink>>);

    /// In the order of the links.
    #[doc(hidden)]
    fn list_values(values: Self::Values, list: &mut Vec<Box<dyn Any>>);
}

impl<A> sealed::Sealed for Var<A> {}

impl<A: Value> Vars for Var<A> {
    type Values = A;

    fn moved(&self, place: &mut dyn FnMut(&Place) -> Rc<Place>) -> Self {
        Self { value: self.value.clone(), place: place(&self.place) }
    }

    fn list_links(&self, links: &mut Vec<Box<dyn AnyLink>>) {
        links.push(Box::new(self.own_link()));
    }

    fn list_values(value: A, list: &mut Vec<Box<dyn Any>>) {
        list.push(Box::new(value));
    }
}

macro_rules! lists {
    ($([$($generics:tt)*] $type:ty => $values:ty, |$own:ident, $place:ident| $moved:expr;)*) => {$(
        impl<V, $($generics)*> sealed::Sealed for $type {}

        impl<V: Vars, $($generics)*> Vars for $type {
            type Values = $values;

            fn moved(&self, $place: &mut dyn FnMut(&Place) -> Rc<Place>) -> Self {
                let $own = self;
                $moved
            }

            fn list_links(&self, links: &mut Vec<Box<dyn AnyLink>>) {
                self.iter().for_each(|vars| vars.list_links(links));
            }

            fn list_values(values: $values, list: &mut Vec<Box<dyn Any>>) {
                values.into_iter().for_each(|values| V::list_values(values, list));
            }
        }
    )*};
}

lists! {
    [] Vec<V> => Vec<V::Values>, |own, place| own.iter().map(|vars| vars.moved(place)).collect();
    [const N: usize] [V; N] => [V::Values; N], |own, place| own.each_ref().map(|vars| vars.moved(place));
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        tuples!(@ $first $($rest)*);
        tuples!($($rest)*);
    };
    (@ $($name:ident)*) => {
        impl<$($name),*> sealed::Sealed for ($($name,)*) {}

        #[expect(non_snake_case, reason = "each part is named after its type")]
        impl<$($name: Vars),*> Vars for ($($name,)*) {
            type Values = ($($name::Values,)*);

            fn moved(&self, place: &mut dyn FnMut(&Place) -> Rc<Place>) -> Self {
                let ($($name,)*) = self;
                ($($name.moved(place),)*)
            }

            fn list_links(&self, links: &mut Vec<Box<dyn AnyLink>>) {
                let ($($name,)*) = self;
                $($name.list_links(links);)*
            }

            fn list_values(($($name,)*): Self::Values, list: &mut Vec<Box<dyn Any>>) {
                $(<$name>::list_values($name, list);)*
            }
        }
    };
}

tuples!(A B C D E F G H);
