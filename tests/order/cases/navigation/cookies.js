// What a script may set, and the order in which it reads cookies back.
for (const cookie of [
  "a=1", "b = 2 ; path=/", "nameless", "a=3", "elsewhere=1; path=/other", "secret=1; HttpOnly", "foreign=1; domain=example.com",
  "c=1; max-age=100; expires=Thu, 01 Jan 1970 00:00:00 GMT", "b=; expires=Thu, 01 Jan 1970 00:00:00 UTC",
  "c=1; max-age=0", "d=1; expires=31-Dec-69 23:59:59", "e=1; SameSite=None",
]) {
  document.cookie = cookie;
  console.log(document.cookie);
}
