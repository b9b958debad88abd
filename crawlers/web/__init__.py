"""The one way out to the network: budgets, rules, HTTP and the browser."""
