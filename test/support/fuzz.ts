/** A quick, seeded search, unless the environment asks for another. */
export const fuzzOptions = (seed: number) => ({
  seed: Number(process.env.FUZZ_SEED ?? seed),
  numRuns: Number(process.env.FUZZ_RUNS ?? 300),
});
