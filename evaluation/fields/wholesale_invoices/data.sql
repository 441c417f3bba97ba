CREATE TABLE cu AS
SELECT c, 'C' || (2040 + 3 * c) AS id,
    ['Anchor', 'Bramble', 'Copper Pot', 'Dovetail', 'Ember', 'Fig Tree', 'Golden Gate', 'Hilltop', 'Inkwell'][c // 5 + 1] || ' ' || ['Bistro', 'Market', 'Inn', 'Coffee', 'Catering'][c % 5 + 1] AS name,
    [14, 30, 30, 45][below(4, u(c, 'terms')) + 1] AS terms
FROM range(45) t(c);

CREATE TABLE it AS
SELECT m, 'A' || (1100 + 9 * m) AS id,
    ['Whole Milk', 'Cheddar Block', 'Salted Butter', 'Greek Yogurt', 'Chicken Breast', 'Beef Mince', 'Smoked Bacon', 'Pork Sausage', 'Orange Juice', 'Sparkling Water', 'Cola Cans', 'Apple Juice',
        'Basmati Rice', 'Plain Flour', 'Penne Pasta', 'Olive Oil', 'Skin-On Fries', 'Garden Peas', 'Vanilla Ice Cream', 'Cod Fillets', 'Paper Napkins', 'Takeaway Boxes', 'Bin Liners', 'Foil Roll'][m + 1] AS name,
    round([24, 58, 17, 22, 31, 14][m // 4 + 1] * (0.6 + 0.8 * u(m, 'price')), 2) AS price
FROM range(24) t(m);

CREATE TABLE iv AS
SELECT p, 'SI' || (604000 + p) AS id, DATE '2023-01-01' + below(731, ((p + u(p, 'day')) / 1150) ** 0.92) AS day, below(45, u(p, 'customer') ** 1.4) AS c FROM range(1150) t(p);

CREATE TABLE ln AS
WITH l AS (SELECT *, p * 10 + n AS i, below(24, u(i, 'item')) AS m FROM iv, range(6) t(n) WHERE n <= below(6, u(p, 'lines') ** 1.3))
SELECT p, n, i, l.id AS invoice, it.id AS item, 1 + below(40, u(i, 'qty') ** 1.8) AS qty, price, pick([0, 0, 0, 5, 10, 15], u(i, 'discount')) AS discount,
    round(qty * price * (1 - discount / 100), 2) AS net, round(qty * price * (0.58 + 0.2 * u(m, 'cost')), 2) AS cost
FROM l JOIN it USING (m);

COPY (
    SELECT id AS cust_no, name AS cust_nm, ['Restaurant', 'Grocer', 'Hotel', 'Cafe', 'Caterer'][c % 5 + 1] AS cust_typ,
        pick(['North', 'Midlands', 'South West', 'London'], u(c, 'region')) AS rgn,
        pick(['Gail Orme', 'Piers Nunn', 'Sunita Rao', 'Wes Tolley', 'Yara Diaz'], u(c, 'rep')) AS sls_rep,
        2500 * (1 + below(10, u(c, 'limit'))) AS cr_lim, CASE WHEN u(c, 'hold') < 0.15 THEN 'Y' ELSE 'N' END AS cr_hold,
        DATE '2014-01-01' + below(3200, u(c, 'opened')) AS acct_open_dt
    FROM cu ORDER BY c
) TO 'cust_mst.csv';

COPY (
    SELECT id AS itm_no, name AS itm_desc, ['Dairy', 'Meat', 'Beverages', 'Dry Goods', 'Frozen', 'Disposables'][m // 4 + 1] AS itm_cat,
        ['Farmstead', 'House Label', 'Verano'][m % 3 + 1] AS brnd, pick([6, 12, 24], u(m, 'pack')) AS pk_sz, 'B' || (10 + m) || '-' || (1 + m % 4) AS bin_loc
    FROM it ORDER BY m
) TO 'itm_mst.csv';

COPY (
    WITH h AS (
        SELECT p, iv.id AS invoice, cu.id AS customer, day, terms, net, day + 3 + below(terms + 12 + c % 5 * 7, u(p, 'pay')) AS paid,
            paid <= DATE '2025-01-10' AND u(p, 'unpaid') > 0.07 AS settled
        FROM iv JOIN cu USING (c) JOIN (SELECT p, round(sum(net), 2) AS net FROM ln GROUP BY 1) USING (p)
    )
    SELECT invoice AS inv_no, customer AS cust_no, day AS inv_dt, day + terms AS due_dt, CASE WHEN settled THEN paid END AS paid_dt,
        pick(['Leicester', 'Bristol', 'Warrington'], u(p, 'depot') ** 1.3) AS whse,
        pick(['Web', 'Phone', 'EDI', 'Email'], u(p, 'source') ** 1.4) AS ord_src,
        net AS net_amt, round(net * 0.2, 2) AS vat_amt, round(net + vat_amt, 2) AS grs_amt,
        CASE WHEN settled THEN 0 ELSE grs_amt END AS bal_due,
        CASE WHEN settled THEN pick(['Bank Transfer', 'Direct Debit', 'Card', 'Cheque'], u(p, 'method') ** 1.7) END AS pay_mthd,
        (u(p, 'dispute') < 0.08)::INT AS dispute_flg, CASE WHEN u(p, 'po') < 0.55 THEN 'PO' || (10000 + below(89999, u(p, 'ref'))) END AS cust_po_ref,
        'GBP' AS ccy, 1 + below(3, u(p, 'print') ** 5) AS prt_cnt, 'GL' || strftime(day, '%y%m') AS gl_btch
    FROM h ORDER BY p
) TO 'inv_hdr.csv';

COPY (
    SELECT invoice AS inv_no, n + 1 AS ln_no, item AS itm_no, qty AS qty_shp, CASE WHEN u(i, 'back') < 0.09 THEN 1 + below(9, u(i, 'short')) ELSE 0 END AS qty_bo,
        'CS' AS uom, price AS unit_prc, discount AS disc_pct, net AS ln_net, cost AS ln_cost, 'S' AS vat_cd,
        CASE WHEN u(i, 'lot') < 0.7 THEN 'LT' || (30000 + i) END AS lot_no
    FROM ln ORDER BY p, n
) TO 'inv_ln.csv';
