window.bar = (size) => "#".repeat(size);
