export const now = () => "real time";
