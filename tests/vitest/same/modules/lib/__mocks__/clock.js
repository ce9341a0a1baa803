export const now = () => "mock time";
