import Alpine from "alpinejs";
import { getJson, show } from "./util.js";

Alpine.data("chores", () => ({
  all: [],
  filter: "",
  get matches() {
    return this.all.filter(({ title }) => title.toLowerCase().includes(this.filter));
  },
  get left() {
    return this.matches.filter(({ done }) => !done).length;
  },
  async init() {
    this.$watch("filter", (now, before) => {
      console.log(`filter "${before}" to "${now}"`);
      this.$nextTick(() => show("next tick after filter"));
    });
    this.all = await getJson("assets/chores.json");
    show("after assignment");
    await this.$nextTick();
    show("next tick after reply");
  },
  async announce(title) {
    show(`finished ${title}`);
    await this.$nextTick();
    show(`next tick, ${this.$root.querySelectorAll(".done").length} struck out`);
  },
}));

for (const type of ["alpine:init", "alpine:initialized"]) document.addEventListener(type, () => show(type));
Alpine.start();
