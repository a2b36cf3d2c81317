import fc from 'fast-check';

// Property tests are seeded, so that a failure repeats.
fc.configureGlobal({ seed: 20261225 });

// The mocks are on loopback, and a test that wants a proxy or a tmux pane brings its own.
for (const name of Object.keys(process.env)) if (/_proxy$|^TMUX/i.test(name)) delete process.env[name];
