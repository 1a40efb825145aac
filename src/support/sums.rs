//! Sums over two vectors, in an order that is the same on every machine.

/// The sum of `term` over pairs of elements.
#[inline(always)]
pub fn sum_over<A: Copy + Into<f64>, B: Copy + Into<f64>>(
    a: &[A],
    b: &[B],
    term: impl Fn(f64, f64) -> f64,
) -> f64 {
    const LANES: usize = 16;
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        (0..LANES).for_each(|lane| sums[lane] += term(a[lane].into(), b[lane].into()));
    }
    // Without this, the compiler shapes the loop for the additions below, and halves the SIMD
    // width.
    let sums = std::hint::black_box(sums);
    let quarters: [f64; 4] = std::array::from_fn(|lane| {
        (sums[lane] + sums[lane + 8]) + (sums[lane + 4] + sums[lane + 12])
    });
    a_rest.iter().zip(b_rest).fold(
        (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]),
        |sum, (&a, &b)| sum + term(a.into(), b.into()),
    )
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn dot<A: Copy + Into<f64>, B: Copy + Into<f64>>(a: &[A], b: &[B]) -> f64 {
    sum_over(a, b, |a, b| a * b)
}

#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn squared_distance<A: Copy + Into<f64>, B: Copy + Into<f64>>(a: &[A], b: &[B]) -> f64 {
    sum_over(a, b, |a, b| (a - b) * (a - b))
}

/// Adds `weight` times each of `values` to its sum.
#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn add_weighted(sums: &mut [f64], weight: f64, values: &[f64]) {
    sums.iter_mut()
        .zip(values)
        .for_each(|(sum, value)| *sum += weight * value);
}
