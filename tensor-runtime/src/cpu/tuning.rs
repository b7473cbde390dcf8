//! Every threshold and block size. Tests draw their cases from these same values.
//!
//! They were measured on AMD Zen 3 (AVX2), and on Zen 4 and Intel Skylake (AVX-512). Each heading names the suites in
//! `benchmarks/` that measure the values under it. No value depends on the number of threads, so none lets threads
//! change a result.

/// What a threshold counts, which tells tests the shapes that straddle it.
#[cfg(test)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    /// Positions along a loop, elements of an array, or multiplications.
    Count,
    /// Any of those, times the size of an element.
    Bytes,
    /// Something that a lone step's extents do not decide.
    Other,
}

macro_rules! tuning {
    ($($(#[$doc:meta])* $name:ident: $unit:ident = $value:expr,)*) => {
        pub(crate) struct Tuning {
            $($(#[$doc])* pub $name: usize,)*
        }

        pub(crate) const TUNING: Tuning = Tuning { $($name: $value,)* };

        #[cfg(test)]
        pub(crate) const THRESHOLDS: &[(&str, Unit, usize)] = &[$((stringify!($name), Unit::$unit, TUNING.$name),)*];
    };
}

tuning! {
    // Loops inlined in the caller: `tiny`.

    /// The most multiplications, for each item of a batch. Above it the vector kernels win.
    inline_work: Other = 256,
    /// The most elements in a step with no sum, whose loops stay loops and cost as much as a call.
    inline_elements: Other = 1024,
    /// The most loops. Only extents of 1 let a tiny step have more.
    inline_loops: Other = 16,
    /// The most results of one item that are held back until all are computed.
    inline_held: Other = 36,
    /// An inlined order is kept even if a tabled one takes so many times fewer multiplications.
    inline_detour: Other = 4,
    /// The multiplications, times the bytes of an element, from which a call pays for a batch of tiny products.
    inline_batch_bytes: Other = 3000,

    // Terms that run on one block of a batch label at a time: `tiny`, `batched`.

    /// The operands and result of a block: enough to hide each step's call, with temporaries near the core.
    batch_block_bytes: Other = 64 << 10,
    /// The most elements in operands without the label, which each block reads or contracts again.
    batch_shared_elements: Other = 1 << 10,
    /// The fewest items in a block when the label is not the slowest axis, so that vectors fill.
    batch_lanes: Other = 256,
    /// With fewer blocks, threads are better spent inside the steps.
    batch_parallel_blocks: Other = 16,
    /// The most elements of one item in an array, if the product of any two is to be inlined.
    batch_fused_elements: Other = 16,

    // Memory: `first-call`, `dmrg`.

    /// The largest temporary on the stack. With no allocator, the largest there can be.
    stack_temporary_bytes: Other = if cfg!(feature = "alloc") { 4 << 10 } else { 16 << 10 },
    /// The largest buffer of a kernel on the stack. With the tables of a step, it leaves room in 64 KiB.
    stack_buffer_bytes: Bytes = 16 << 10,
    /// What a thread keeps of prepared steps: some forty small products, or several hundred large ones.
    cache_bytes: Other = 96 << 10,
    /// The steps that a thread prepares before it keeps any, so that a short program touches no more pages.
    cache_warm_up: Other = 16,
    /// After so many misses in a row only one step in as many is looked up and kept.
    cache_patience: Other = 16,

    // Threads: `threads`, and the sliced circuits in `benchmarks/networks`.

    /// The least work, in cycles of one core, that pays for waking a thread.
    thread_cycles: Other = 200_000,
    /// A few ranges for each thread make up for one that starts late.
    thread_ranges: Other = 8,
    /// The side of a part of a product above which packing its operands once more costs next to nothing.
    ample_side: Count = 1024,
    /// The least multiplications in a sum that is split, into pieces of at least a quarter as many.
    split_work: Count = 1 << 19,
    /// The most pieces of a sum.
    split_pieces: Other = 32,
    /// A larger destination is shared among threads without splitting its sums.
    split_result_bytes: Bytes = 1536,
    /// The multiplications that a task of slices should have, to dwarf the wait at the end of its wave.
    slice_task_work: Other = 10_000_000,
    /// A task of slices with fewer is not worth another thread.
    slice_thread_work: Other = 100_000,
    /// Calling a kernel takes about as long as so many multiplications.
    slice_step_work: Other = 300,
    /// Tasks grow only while this many remain, for the sake of progress reports and of other ranks.
    slice_tasks: Other = 256,
    /// Ranks compare notes at most this often in a run.
    slice_rounds: Other = 64,

    // Small products in register tiles: `gemm-small`, `dmrg`, `mixed`.

    /// The most multiplications in one of a list of real products that plain loops do sooner than tiles.
    listed_plain_work: Count = 24,
    /// The most elements in one of a list of matrices that plain loops transpose.
    listed_plain_elements: Count = 1024,
    /// About the longest extent of a product that runs straight from its strides. A power of two.
    strided_extent: Count = 256,
    /// The most bytes in its first operand.
    strided_bytes: Bytes = 64 << 10,
    /// The most vectors in a row of a product whose tiles overlap, so that it needs only one shape of them.
    overlapped_vectors: Count = 4,
    /// The most columns in it.
    overlapped_columns: Count = 16,
    /// The most terms in its sums. With more, what is computed twice outweighs the set-up that is saved.
    overlapped_terms: Count = 16,
    /// The multiplications up to which all arrays are taken to be in cache, and one thread to be enough.
    small_work: Count = 1 << 19,
    /// The most vectors, and the most summed terms, in tables that cover a whole product.
    small_side: Count = 128,
    /// The most columns in them.
    small_columns: Count = 160,
    /// The most bytes in the first operand, which may be read again for every few columns.
    small_bytes: Bytes = 96 << 10,
    /// The same, if it is copied because it is not contiguous along the destination's rows.
    small_copied_bytes: Bytes = 12 << 10,
    /// Up to so many multiply-adds of vectors, empty lanes cost less than a copy that fills them.
    small_sparse_work: Count = 800,

    // Blocked products: `gemm-large`, `tccg`, `einbench`.

    /// An operand of at most this size is read in place whenever its strides allow.
    in_place_bytes: Bytes = 48 << 10,
    /// A larger one is packed if more tiles than this read each vector.
    in_place_passes: Count = 8,
    /// The same for one that is beyond the second-level cache.
    in_place_far_passes: Count = 2,
    /// An array above this size is not expected in the second-level cache.
    second_level_bytes: Bytes = 1 << 20,
    /// The columns of one tile, which stay in the first-level cache. Bounds `kc`.
    panel_bytes: Bytes = 18 << 10,
    /// The first operand's block, which stays in the second-level cache. Twice this with AVX-512. Bounds `mc`.
    row_block_bytes: Bytes = 192 << 10,
    /// The second operand's block, which stays in the last-level cache. Bounds `nc`.
    column_block_bytes: Bytes = 4 << 20,
    /// A bound on `mc` that keeps its tables small. So many rows also repay packing contiguous columns.
    block_rows: Count = 128,
    /// The same bound on `nc`.
    block_columns: Count = 2048,
    /// Packing reads so many lines side by side when elements lie closer together than lines.
    pack_lines_at_once: Count = 8,
    /// So many lines stay in the cache, and are prefetched, in any order.
    pack_few_lines: Count = 16,
    /// So do so many vectors.
    pack_few_vectors: Count = 256,
    /// How many elements ahead a far destination is fetched when sums are scattered.
    scatter_lead: Count = 128,

    // Streamed products: `matvec`, `batched`, `einbench`.

    /// The most columns, and summed terms, for which there is a kernel that holds an operand in registers.
    tiny_extent: Count = 4,
    /// A destination with no more elements leaves a register tile mostly idle.
    thin_results: Count = 32,
    /// Such a product streams if it sums at least so many terms.
    thin_depth: Count = 64,
    /// A thin product streams only from so many multiplications, times the bytes of an element.
    thin_bytes: Bytes = 1 << 19,
    /// The shortest batch axis along which vectors lie, and the shortest run that is worth a vector.
    least_lanes: Count = 4,
    /// Products with more rows and columns fill tiles better than they fill vectors across the batch.
    across_batch_side: Count = 96,
    /// The most bytes that a product of three loops reads if it is not worth cutting into blocks.
    lines_bytes: Bytes = 1 << 20,
    /// Shorter dot products that are added up take more time in reductions than in multiplications.
    least_dot: Count = 32,
    /// Dot products of at most this size are added up in their vectors, and reduced only once.
    short_dot_bytes: Bytes = 256,
    /// The most cycles in a product that runs element by element.
    by_element_cycles: Count = 256,
    /// Those that each of its results takes. A term takes one.
    result_cycles: Other = 24,
    /// The most positions in a span other than the lanes.
    span: Count = 64,
    /// The same where nothing is used twice, so that a longer span only saves calls.
    lone_span: Count = 256,
    /// The most lanes in a block if an array goes through a buffer.
    buffered_lanes: Count = 512,
    /// The bytes of a block that may be used more than once without being in the buffer.
    cached_bytes: Bytes = 32 << 10,
    /// The multiplications from which the buffer is on the heap.
    leased_work: Count = 1 << 19,
    /// That buffer: half of a common second-level cache.
    leased_bytes: Bytes = 512 << 10,
    /// The bytes of the lanes in a block where they are summed. Half for a sweep, and a quarter for a line.
    lane_bytes: Bytes = 64 << 10,
    /// The same where several rows and columns read them again.
    reused_lane_bytes: Bytes = 2048,
    /// From so many rows and columns, lines are copied so that they do not lie a large power of two apart.
    copied_side: Count = 12,
    /// A line of at least this size is a stream of its own to the CPU's prefetcher.
    stream_bytes: Bytes = 512,
    /// How many streams a CPU follows at once. Also the least depth of a sweep, and rows that share a dot's operand.
    streams: Count = 16,
    /// A depth up to this is never cut to spare the prefetcher.
    uncut_depth: Count = 12,
    /// A step of at least this size asks for its larger arrays a block ahead.
    lookahead_bytes: Bytes = 8 << 20,
    /// The CPU foresees pieces of a block that are at least this long.
    foreseen_bytes: Bytes = 2048,
    /// An array of at least this size stays in no cache: it is asked for early, and written without being read.
    far_bytes: Bytes = 10 << 20,

    // Steps staged through buffers: `survey`, `hptt`.

    /// The least bytes in the three arrays of such a step.
    staged_step_bytes: Bytes = 512 << 10,
    /// With so many multiplications for each of their elements, packing is repaid and register tiles are faster.
    staged_reuse: Count = 16,
    /// An array that is so many times smaller than the largest is not worth staging a streamed step for.
    slight_share: Count = 4,
    /// The buffers of a block, which stay in the second-level cache. Twice this with AVX-512.
    staged_bytes: Bytes = 280 << 10,
    /// Lanes of this size are long enough, and take no further axis.
    staged_lane_bytes: Bytes = 512,
    /// The most runs in a block of a far array that the kernel uses in place.
    staged_streams: Count = 4,
    /// What a thread keeps of the stages of blocks with other extents.
    staged_spare_bytes: Other = 64 << 10,

    // Fused formulas: `formulas`.

    /// The most points in a formula that runs as plain loops in the caller, where tiles would not repay their set-up.
    fused_small: Other = 1024,
    /// The fewest points in the two loops of a tile. With fewer, plain loops are faster at any size.
    fused_least_tile: Other = 32,
    /// Successive tiles move along more of an array's loops until they cover a run of this size.
    fused_run_bytes: Other = 512,
    /// A built-in function costs about as much as reading so many more inputs.
    costly_inputs: Other = 6,
    /// The most points in a tile whose arrays all run along its columns.
    fused_tile: Other = 16 << 10,
    /// The longest side of a tile in which some array runs another way.
    fused_crossed_side: Other = 64,
    /// The most arrays of a block, in bytes, when a formula follows a product.
    fused_block_bytes: Other = 256 << 10,
    /// So many items in a block repay packing the operands that all blocks share.
    fused_block_items: Other = 192,

    // Permutations: `hptt`.

    /// The most elements in a permutation of three loops that is not worth cutting into blocks.
    small_permutation: Count = 256,
    /// The same for a plain copy.
    small_copy: Count = 2048,
    /// The longest loop in either.
    small_permutation_side: Count = 32,
    /// The longest side of a block in the caches. Half this if each position is a run.
    near_side: Count = 128,
    /// The longest run in such a block.
    near_run_bytes: Bytes = 64 << 10,
    /// The longest row of the destination in a far block of runs.
    far_row_bytes: Bytes = 4096,
    /// The most rows in such a block.
    far_rows: Count = 256,
    /// A larger array is transposed faster in stages, which ask for long runs of both arrays.
    transposed_bytes: Bytes = 4 << 20,
    /// Below this length, a loop over elements is mostly overhead.
    short_loop: Count = 8,

    // Integers and users' own types: `generic`.

    /// The fewest multiplications, or elements moved, that repay tables of offsets.
    generic_tiled_work: Other = 256,
    /// A batch that is the fastest axis is run along, unless its matrices have so many rows and columns.
    generic_interleaved_side: Other = 32,
    /// The shortest loop that repays entering an instruction set.
    generic_dense_loop: Other = 12,
    /// The same for a step that is one dot product, and so has no other set-up.
    generic_dense_dot: Other = 32,
    /// The sums that are kept at once along a dense row.
    generic_row_bytes: Other = 2048,
    /// The columns in a block of a permutation, which has twice as many rows.
    generic_side: Other = 32,
}
