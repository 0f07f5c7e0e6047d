// Usage: node run-wasm.js MODULE. Runs the module's main, and lends it putchar.

const fs = require("fs");

const putchar = (byte) => fs.writeSync(1, Uint8Array.of(byte));
const code = new WebAssembly.Module(fs.readFileSync(process.argv[2]));
process.exitCode = new WebAssembly.Instance(code, { env: { putchar } }).exports.main();
