import fc from 'fast-check';

// Property tests are seeded, so that a failure repeats.
fc.configureGlobal({ seed: 20261225 });
