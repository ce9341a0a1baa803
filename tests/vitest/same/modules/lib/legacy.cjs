module.exports = { folder: require("node:path").basename(__dirname), data: require("./data.json") };
