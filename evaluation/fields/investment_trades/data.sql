CREATE TABLE securities AS
SELECT s, 900 + s AS security_id,
    ['ALDR', 'BRVX', 'CNDL', 'DRFT', 'EMBR', 'FJRD', 'GLNT', 'HLXA', 'IRNW', 'JNPR', 'KSTL', 'LUMQ', 'MRDN', 'NRTH', 'WRLD', 'DIVY', 'GRNE', 'TSY30', 'TSY34', 'MUNI29'][s + 1] AS symbol,
    ['Alder Systems', 'Bravex Pharma', 'Candle Bank', 'Drift Petroleum', 'Ember Stores', 'Fjord Software', 'Glint Medical', 'Helixa Capital', 'Ironwood Gas',
        'Juniper Brands', 'Kestel Chips', 'Lumiq Biotech', 'Meridian Trust', 'Northern Grid', 'World Index Fund', 'Dividend Leaders Fund', 'Green Future Fund',
        'Treasury 2030', 'Treasury 2034', 'Metro Water 2029'][s + 1] AS security_name,
    CASE WHEN s < 14 THEN 'Equity' WHEN s < 17 THEN 'ETF' ELSE 'Bond' END AS asset_class,
    CASE WHEN s < 14 THEN ['Technology', 'Healthcare', 'Financials', 'Energy', 'Consumer'][s % 5 + 1] WHEN s < 17 THEN 'Diversified' ELSE 'Government' END AS sector
FROM range(20) t(s);

CREATE TABLE accounts AS
SELECT 'A' || (5100 + a) AS account_no,
    ['Helen', 'Marcus', 'Sofia', 'Walter', 'Anika', 'Jerome', 'Mei', 'Oscar', 'Bridget'][a % 9 + 1] || ' '
        || ['Lockhart', 'Navarro', 'Pemberton', 'Rao', 'Sandoval', 'Tierney', 'Ueda', 'Vandermeer'][a % 8 + 1] AS client_name,
    pick(['Individual', 'Retirement', 'Joint', 'Trust'], u(a, 'type') ** 1.3) AS account_type,
    pick(['Conservative', 'Balanced', 'Aggressive'], u(a, 'risk')) AS risk_profile,
    ['C. Abbott', 'D. Figueroa', 'H. Lim', 'M. Osei', 'P. Renner', 'T. Zielinski'][below(6, u(a, 'advisor')) + 1] AS advisor,
    ['Boston', 'Denver', 'Seattle'][below(6, u(a, 'advisor')) % 3 + 1] AS branch,
    DATE '2014-01-06' + below(3500, u(a, 'opened')) AS opened_date
FROM range(70) t(a);

CREATE TABLE draws AS
SELECT i, below(104, u(i, 'week')) AS w, below(5, u(i, 'weekday')) AS wd,
    DATE '2024-01-01' + 7 * w + wd AS traded,
    below(20, u(i, 'security') ** 1.2) AS s,
    wd + CASE WHEN s >= 17 THEN 2 ELSE 1 END + CASE WHEN u(i, 'slow') < 0.08 THEN 2 ELSE 0 END AS due,
    CASE WHEN u(i, 'side') < 0.57 THEN 'Buy' ELSE 'Sell' END AS side,
    5 * (1 + below(160, u(i, 'quantity') ** 2.2)) AS qty,
    round(CASE WHEN s >= 17 THEN 94 + 8 * u(i, 'price') ELSE (18 + 220 * u(s, 'level')) * (0.9 + w / 600 + 0.15 * u(i, 'price')) END, 2) AS price,
    pick(['Web', 'Mobile App', 'Phone'], u(i, 'channel') ** 1.3) AS channel
FROM range(2700) t(i);

COPY (SELECT * EXCLUDE (s) FROM securities ORDER BY security_id) TO 'securities.csv';
COPY (FROM accounts ORDER BY account_no) TO 'accounts.csv';
COPY (
    SELECT 'TX' || (610000 + row_number() OVER (ORDER BY traded, i)) AS trade_ref,
        traded AS trade_date,
        DATE '2024-01-01' + 7 * w + due + 2 * (due // 5) AS settle_date,
        'A' || (5100 + below(70, u(i, 'account') ** 1.5)) AS account_no,
        900 + s AS security_id, side,
        pick(['Market', 'Limit', 'Stop'], u(i, 'order') ** 1.7) AS order_type,
        channel, qty, price,
        round(qty * price, 2) AS gross_amount,
        round(CASE WHEN channel = 'Phone' THEN 25 + qty * price * 0.0012 ELSE 4.95 + qty * price * 0.0005 END, 2) AS commission,
        CASE WHEN side = 'Sell' THEN round(qty * price * (0.4 * u(i, 'gain') - 0.15), 2) END AS realized_gain,
        (u(i, 'margin') < 0.14)::INT AS on_margin
    FROM draws ORDER BY traded, i
) TO 'trades.csv';
