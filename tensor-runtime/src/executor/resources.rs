//! What a statement's attributes grant its executor.

use crate::cpu::backend::{Backend, Native};
use crate::cpu::context::{Context, Threads};
use crate::cpu::scratch::{Scratch, Workspace};
use core::marker::PhantomData;

/// The scratch, threads and back end `E` of one statement.
#[derive(Clone, Copy)]
pub struct Resources<'a, E> {
    pub(crate) context: Context<'a>,
    backend: PhantomData<E>,
}

/// Those of a statement with no attributes.
#[inline(always)]
pub fn resources<'a>() -> Resources<'a, Native> {
    Resources::new(Context::POOL)
}

impl<'a, E: Backend> Resources<'a, E> {
    #[inline(always)]
    pub(crate) fn new(context: Context<'a>) -> Self {
        Self { context, backend: PhantomData }
    }

    /// `#[serial]`.
    #[inline(always)]
    pub fn serial(self) -> Self {
        Self::new(Context { threads: Threads::SERIAL, ..self.context })
    }

    /// `#[workspace(...)]`.
    #[inline(always)]
    pub fn workspace(self, workspace: &'a mut Workspace) -> Self {
        Self::new(Context { scratch: Scratch::of(workspace), ..self.context })
    }

    /// What a tape's backward steps get, since they run later.
    #[inline(always)]
    pub fn without_workspace(self) -> Resources<'static, E> {
        Resources::new(Context { scratch: Scratch::THREAD, threads: self.context.threads })
    }

    /// What a kernel gets of them.
    #[inline(always)]
    pub fn context(self) -> Context<'a> {
        self.context
    }

    /// `#[backend(...)]`.
    #[inline(always)]
    pub fn backend<B: Backend>(self, _: B) -> Resources<'a, B::Chosen> {
        Resources::new(self.context)
    }
}
