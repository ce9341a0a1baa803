// https://nodejs.org/api/os.html, as far as it says nothing of the user or the machine's resources.

const { arch, platform } = require("node:process");

module.exports = {
  EOL: "\n",
  arch: () => arch,
  endianness: () => (new Uint8Array(new Uint16Array([1]).buffer)[0] ? "LE" : "BE"),
  platform: () => platform,
  type: () => platform[0].toUpperCase() + platform.slice(1),
};
