-- What every field's data.sql draws with. `u` is a uniform number that depends only on the row and a salt.
CREATE MACRO u(i, salt) AS (hash(hash(salt || ':' || i)) % 1000000) / 1e6;
CREATE MACRO below(n, x) AS floor(n * x)::INT;
CREATE MACRO pick(items, x) AS items[1 + below(len(items), x)];
