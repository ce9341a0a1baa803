document.body.append("No comments yet");
