// Requests go beside this page, so that it works behind any path prefix.
const root = new URL(".", location.href).href;
const spec = fetch("openapi.json").then((response) => response.json());
spec.then((found) =>
  SwaggerUIBundle({
    spec: { ...found, servers: [{ url: root.slice(0, -1) }] },
    dom_id: "#reference",
    validatorUrl: null,
  }),
);
