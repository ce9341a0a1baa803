let count = 0;
export default (request) => Response.json(request.method === "POST" ? ++count : count);
