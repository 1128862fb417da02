// Draws the API's reference in a shadow tree, where the admin's styles and Swagger UI's cannot meet.
const holder = document.getElementById("reference");
const tree = holder.attachShadow({ mode: "open" });
tree.append(holder.querySelector("template").content);

// The usual layout brings a second title and a second <main>.
const routesAlone = ({ React }) => ({
  components: {
    RoutesAlone: ({ getComponent, specSelectors }) =>
      React.createElement(
        "div",
        { className: "swagger-ui" },
        React.createElement(getComponent("SvgAssets")),
        React.createElement(getComponent("errors", true)),
        // Until the schema has come, the list would say that there are no operations.
        specSelectors.loadingStatus() === "success" && React.createElement(getComponent("operations", true)),
      ),
  },
});

// Swagger UI leaves the box for a request's body without a name.
new MutationObserver(() => {
  for (const box of tree.querySelectorAll("textarea")) box.ariaLabel = "Request body";
}).observe(tree, { childList: true, subtree: true });

SwaggerUIBundle({
  plugins: [routesAlone],
  layout: "RoutesAlone",
  domNode: tree.querySelector("div"),
  url: holder.dataset.schema,
  validatorUrl: null,
  docExpansion: "none",
  syntaxHighlight: false,
  // Calls that are tried here use the session, so they need its CSRF token.
  requestInterceptor(request) {
    request.headers[holder.dataset.csrfHeader] = holder.dataset.csrf;
    return request;
  },
});
