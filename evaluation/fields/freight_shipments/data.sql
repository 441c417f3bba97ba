-- A shipper's parcels and pallets sent in 2024, as a transport management system exports them.
-- All values are invented.
CREATE OR REPLACE MACRO u(i, salt) AS (hash(salt || ':' || i) % 1000000) / 1000000.0;
CREATE MACRO whole(i, salt, low, high) AS low + floor(u(i, salt) * (high - low + 1))::INT;
-- Earlier choices are the more common ones.
CREATE OR REPLACE MACRO pick(i, salt, choices) AS choices[1 + floor(pow(u(i, salt), 1.4) * len(choices))::INT];

COPY (
    WITH base AS (
        SELECT i,
            DATE '2024-01-01' + floor((i - 1 + u(i, 'day')) * 366 / 2600)::INT AS shipped,
            pick(i, 'carrier', [1, 2, 3, 4, 5, 6]) AS c,
            pick(i, 'service', ['Ground', 'Express', 'LTL', 'Overnight']) AS service,
            CASE service WHEN 'Ground' THEN 5 WHEN 'Express' THEN 3 WHEN 'LTL' THEN 7 ELSE 1 END AS promised,
            CASE WHEN u(i, 'late') < 0.07 + 0.03 * c THEN promised + whole(i, 'delay', 1, 5)
                ELSE greatest(1, promised - whole(i, 'early', 0, 2)) END AS transit,
            round(CASE WHEN service = 'LTL' THEN 90 + u(i, 'kg') * 1100 ELSE 0.4 + pow(u(i, 'kg'), 2) * 48 END, 1) AS kg,
            whole(i, 'km', 60, 3400) AS km,
            round((9 + pow(kg, 0.75) * 2.1 + km * 0.011) * (0.85 + u(i, 'rate') * 0.3 + c * 0.02)
                * CASE service WHEN 'Overnight' THEN 2.4 WHEN 'Express' THEN 1.5 ELSE 1 END, 2) AS cost,
            CASE WHEN shipped + transit > DATE '2024-12-31' THEN 'In Transit' WHEN u(i, 'status') < 0.012 THEN 'Lost'
                WHEN u(i, 'status') < 0.04 THEN 'Returned' ELSE 'Delivered' END AS status,
            status = 'Delivered' AND u(i, 'damage') < 0.055 AS damaged
        FROM range(1, 2601) r(i)
    )
    SELECT
        'TRK' || (88000000 + i * 131) AS TRACKING_NO,
        pick(i, 'customer', ['Norland Tools', 'Pixel Depot', 'Verde Home', 'Atlas Medical', 'Bram Outfitters',
            'Quill Office', 'Tandem Cycles', 'Lumen Lighting', 'Orchard Foods', 'Sable Beauty', 'Ridge Auto',
            'Minnow Toys', 'Cobalt Labs', 'Hearth Kitchen']) AS CUSTOMER,
        ['Swiftline', 'BlueArrow', 'Redwood Freight', 'Pacer', 'Northstar', 'Zipway'][c] AS CARRIER,
        service AS SVC_LEVEL,
        pick(i, 'origin', ['Memphis', 'Reno', 'Columbus', 'Dallas', 'Allentown']) AS ORIG_WHSE,
        pick(i, 'state', ['CA', 'TX', 'NY', 'FL', 'IL', 'PA', 'WA', 'GA', 'NC', 'MI', 'AZ', 'CO']) AS DEST_STATE,
        shipped AS SHIP_DT,
        shipped + promised AS PROMISED_DT,
        CASE WHEN status = 'Delivered' THEN shipped + transit END AS DELIV_DT,
        status AS STATUS,
        pick(i, 'pieces', [1, 1, 2, 3, 4, 6]) AS PCS,
        kg AS WGT_KG,
        km AS DIST_KM,
        cost AS FREIGHT_CHG,
        round(cost * (0.07 + u(i, 'fuel') * 0.09), 2) AS FUEL_SURCHG,
        (u(i, 'hazmat') < 0.07)::INT AS HAZMAT,
        CASE WHEN damaged THEN 'Y' ELSE 'N' END AS DAMAGED,
        CASE WHEN damaged OR status = 'Lost' THEN round(40 + pow(u(i, 'claim'), 2) * 2200, 2) END AS CLAIM_AMT
    FROM base ORDER BY i
) TO 'shipments.csv';
