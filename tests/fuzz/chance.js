const { floor, random } = Math;

export const below = (limit) => floor(random() * limit);
export const chance = (probability) => random() < probability;
export const pick = (list) => list[below(list.length)];
export const many = (make, most) => Array.from({ length: below(most + 1) }, () => make());
export const words = (text) => text.trim().split(/\s+/);
export const choices = (text) => text.trim().split(/\s*\|\s*/);
