-- A wholesaler's sales invoices for 2023 and 2024, with payments received to 31 December 2024.
-- All values are invented.
CREATE OR REPLACE MACRO u(i, salt) AS (hash(salt || ':' || i) % 1000000) / 1000000.0;
CREATE MACRO whole(i, salt, low, high) AS low + floor(u(i, salt) * (high - low + 1))::INT;
-- Earlier choices are the more common ones.
CREATE OR REPLACE MACRO pick(i, salt, choices) AS choices[1 + floor(pow(u(i, salt), 1.4) * len(choices))::INT];

COPY (
    WITH base AS (
        SELECT i,
            DATE '2023-01-01' + floor((i - 1 + u(i, 'day')) * 731 / 1800)::INT AS issued,
            floor(pow(u(i, 'customer'), 1.5) * 48)::INT AS c,
            round(180 + pow(u(i, 'amount'), 3) * 24000, 2) AS amount,
            u(i, 'dispute') < 0.09 AS disputed
        FROM range(1, 1801) r(i)
    ), terms AS (
        SELECT *,
            pick(c, 'terms', [30, 45, 60, 15]) AS net,
            issued + greatest(2, net + whole(i, 'lag', -18, 16) + whole(c, 'habit', -6, 14) + 24 * disputed::INT)
                AS settles,
            CASE WHEN u(i, 'bad') < 0.035 AND issued < DATE '2024-07-01' THEN 'Written Off'
                WHEN settles > DATE '2024-12-31' OR u(i, 'open') < 0.03 + i / 14000 THEN
                    CASE WHEN u(i, 'part') < 0.3 THEN 'Partial' ELSE 'Open' END
                ELSE 'Paid' END AS status,
            CASE status WHEN 'Paid' THEN amount WHEN 'Partial' THEN round(amount * (0.2 + u(i, 'share') * 0.6), 2)
                ELSE 0 END AS received
        FROM base
    )
    SELECT
        'INV-' || (40000 + i) AS inv_no,
        'C' || (1100 + c * 7) AS cust_id,
        ['Alder', 'Brightwell', 'Corvane', 'Dunmore', 'Eastgate', 'Fenwick', 'Garrow', 'Halden', 'Ironbridge',
            'Juniper', 'Kestrel', 'Larkin'][1 + c % 12]
            || [' Supply', ' Holdings', ' Group', ' Partners'][1 + (c // 12 + c) % 4] AS cust_name,
        pick(c, 'segment', ['SMB', 'Mid-Market', 'Enterprise', 'Government']) AS cust_seg,
        pick(c, 'region', ['Northeast', 'Midwest', 'South', 'West']) AS region,
        pick(i, 'unit', ['Equipment', 'Consumables', 'Services', 'Spare Parts']) AS bus_unit,
        pick(c, 'collector', ['Dana Whitlock', 'Omar Reyes', 'Priya Nair', 'Tom Becker', 'Lucy Adeyemi']) AS collector,
        CASE WHEN u(i, 'po') < 0.78 THEN 'PO' || whole(i, 'po number', 100000, 999999) END AS po_ref,
        issued AS inv_dt,
        issued + net AS due_dt,
        CASE WHEN status = 'Paid' THEN settles END AS paid_dt,
        'Net ' || net AS terms,
        amount AS inv_amt,
        received AS amt_paid,
        CASE WHEN status IN ('Open', 'Partial') THEN round(amount - received, 2) ELSE 0 END AS bal_due,
        status,
        CASE WHEN received > 0 THEN pick(i, 'method', ['ACH', 'Check', 'Wire', 'Card']) END AS pmt_method,
        CASE WHEN disputed THEN 'Y' ELSE 'N' END AS dispute_flg,
        CASE WHEN status <> 'Paid' OR settles > issued + net THEN whole(i, 'reminders', 0, 4) ELSE 0 END
            AS reminders_sent
    FROM terms ORDER BY i
) TO 'ar_invoices.csv';
