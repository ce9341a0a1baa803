// The runner sends no input. This makes a request for it fail at once, instead of waiting for a person.
self.test_driver_internal.in_automation = true;
