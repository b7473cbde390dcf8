//! Prepares a program once, and queues it.

use super::{Buffer, Card, blas, failed, lock};
use crate::Result;
use crate::limits::{CACHED_KERNELS, CACHED_STATEMENTS, CACHED_TABLE_BYTES};
use crate::plan::tuning::THREADS;
use crate::plan::{Gemm, Schedule, Work};
use crate::program::{Home, Program, Type, Value};
use crate::source::{Kernel, Word};
use cudarc::driver::{CudaFunction, result};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::sync::Arc;

/// An address, and the buffer that keeps it valid.
pub(crate) struct Binding {
    pub address: u64,
    pub buffer: Arc<Buffer>,
    pub is_written: bool,
    /// Whether the buffer is overwritten in full before anything reads it.
    pub is_replaced: bool,
}

/// What a program leaves out.
#[derive(Default)]
pub(crate) struct Bindings {
    pub arrays: Vec<Binding>,
    pub values: Vec<Value>,
}

enum Launch {
    Kernel { function: CudaFunction, words: Vec<Word>, is_indirect: bool, blocks: usize, table: Option<Buffer> },
    Gemm(Box<Gemm>),
}

struct Prepared {
    launches: Vec<Launch>,
    /// Where each temporary starts in an arena of `bytes`.
    starts: Vec<usize>,
    bytes: usize,
}

/// Each part starts afresh when it is full.
#[derive(Default)]
pub(crate) struct Cache {
    statements: FxHashMap<Program, Prepared>,
    table_bytes: usize,
    kernels: FxHashMap<String, CudaFunction>,
}

impl Card {
    fn prepare(&self, program: &Program, cache: &mut Cache) -> Result<Prepared> {
        let Schedule { works, starts, bytes, .. } = Schedule::new(program)?;
        let mut launches = Vec::new();
        for work in works {
            if let Work::Gemm(gemm) = work {
                launches.push(Launch::Gemm(gemm));
                continue;
            }
            let Kernel { source, words, is_indirect, blocks, table } = Kernel::new(work)?;
            let function = cache.kernels.get(&source).cloned().map_or_else(|| self.compile(&source), Ok)?;
            cache.kernels.insert(source, function.clone());
            cache.table_bytes += size_of_val(&*table);
            let table = (!table.is_empty()).then(|| self.pool.upload(&table)).transpose()?;
            launches.push(Launch::Kernel {
                function,
                words,
                is_indirect,
                blocks: blocks.clamp(1, self.most_blocks),
                table,
            });
        }
        Ok(Prepared { launches, starts, bytes })
    }

    /// Queues all steps, unless something is missing for one of them. `bindings` are those that `program` was made with.
    pub fn run(&self, program: &Program, bindings: &Bindings) -> Result<()> {
        let (blas, cache) = &mut *lock(&self.state);
        self.pool.stream.context().bind_to_thread().map_err(failed("take this thread"))?;
        let prepared = match cache.statements.get(program) {
            Some(prepared) => prepared,
            None => {
                self.make_room(cache)?;
                let prepared = self.prepare(program, cache)?;
                cache.statements.entry(program.clone()).or_insert(prepared)
            }
        };
        let arena = (prepared.bytes > 0).then(|| self.pool.take(prepared.bytes)).transpose()?;
        bindings.arrays.iter().filter(|own| !own.is_replaced).try_for_each(|own| own.buffer.settle())?;
        bindings.arrays.iter().filter(|own| own.is_written).for_each(|own| own.buffer.touch());
        let start = |buffer: &Option<Buffer>| buffer.as_ref().map_or(0, |buffer| buffer.address(0, Type::U8));
        let address = |home| match home {
            Home::Bound(place) => bindings.arrays[place].address,
            Home::Temporary(temporary) => start(&arena) + prepared.starts[temporary] as u64,
            Home::Value(_) | Home::Counter => unreachable!("it is no array"),
        };
        for launch in &prepared.launches {
            match launch {
                Launch::Gemm(gemm) => {
                    let addresses = gemm.matrices.each_ref().map(|matrix| address(matrix.access.home));
                    let scale = gemm.scale.map_or([1.0, 0.0], |place| bindings.values[place].1.map(f64::from_bits));
                    // SAFETY: the contract of this module.
                    unsafe { blas::gemm(blas, gemm, addresses, scale)? }
                }
                Launch::Kernel { function, words, is_indirect, blocks, table } => {
                    let mut words = SmallVec::<[u64; 64]>::from_iter(words.iter().map(|word| match *word {
                        Word::Number(number) => number as u64,
                        Word::Address(home) => address(home),
                        Word::Value(place, part) => bindings.values[place].1[part],
                        Word::Table => start(table),
                    }));
                    let uploaded = is_indirect.then(|| self.pool.upload(&words)).transpose()?;
                    if *is_indirect {
                        words[0] = start(&uploaded);
                    }
                    let (grid, block, stream) =
                        ((*blocks as u32, 1, 1), (THREADS as u32, 1, 1), self.pool.stream.cu_stream());
                    // SAFETY: the contract of this module. The one parameter is all words, or else their address, and the
                    // driver copies it before it returns.
                    unsafe {
                        result::launch_kernel(
                            function.cu_function(),
                            grid,
                            block,
                            0,
                            stream,
                            &mut [words.as_mut_ptr().cast()],
                        )
                    }
                    .map_err(failed("launch a kernel"))?;
                }
            }
        }
        Ok(())
    }

    fn make_room(&self, cache: &mut Cache) -> Result<()> {
        if cache.statements.len() >= CACHED_STATEMENTS || cache.table_bytes > CACHED_TABLE_BYTES {
            (cache.statements, cache.table_bytes) = Default::default();
        }
        if cache.kernels.len() >= CACHED_KERNELS {
            // A kernel is unloaded with its last handle, and must not be running then.
            self.synchronize()?;
            *cache = Cache::default();
        }
        Ok(())
    }
}

impl Drop for Card {
    fn drop(&mut self) {
        // As above. An error has nowhere to go.
        _ = self.synchronize();
    }
}
