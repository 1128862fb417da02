// Draws the API's reference. Calls that are tried here use the session, so they need its CSRF token.
const holder = document.getElementById("reference");
SwaggerUIBundle({
  domNode: holder,
  url: holder.dataset.schema,
  validatorUrl: null,
  docExpansion: "none",
  defaultModelsExpandDepth: -1,
  syntaxHighlight: false,
  requestInterceptor(request) {
    request.headers[holder.dataset.csrfHeader] = holder.dataset.csrf;
    return request;
  },
});
