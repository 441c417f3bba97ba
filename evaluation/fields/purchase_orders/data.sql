CREATE TABLE vend AS
SELECT v, 100200 + 7 * v AS id,
    ['Ardent Fasteners', 'Brightwell Polymers', 'Corvo Metalli', 'Dunmore Packaging', 'Eisenhut Antriebe', 'Fenwick Safety', 'Granada Cartones', 'Halden Controls',
        'Ironvale Supply', 'Jinhai Components', 'Kestrel Tooling', 'Lakeshore Chemical', 'Marlow Industrial', 'Norte Aceros', 'Oakhurst Electric', 'Pinnacle Bearings',
        'Quarry Lane Trading', 'Rheinfeld Technik', 'Suncrest Materials', 'Tianlu Hardware', 'Upland Distribution', 'Vantor Fluidics'][v + 1] AS name,
    ['United States', 'United States', 'Italy', 'Canada', 'Germany', 'United States', 'Mexico', 'Germany', 'United States', 'China', 'Canada', 'United States',
        'United States', 'Mexico', 'United States', 'Italy', 'Canada', 'Germany', 'China', 'China', 'United States', 'Mexico'][v + 1] AS country
FROM range(22) t(v);

CREATE TABLE mat AS
SELECT m, 'M-' || (40010 + 13 * m) AS id,
    ['Steel Sheet 2mm', 'Aluminium Bar 20mm', 'Copper Strip', 'Brass Rod', 'Carton Large', 'Stretch Wrap', 'Timber Pallet', 'Foam Insert',
        'Servo Motor', 'Proximity Sensor', 'Control Cable', 'Relay 24V', 'Ball Bearing', 'Drive Belt', 'Hydraulic Hose', 'Air Filter',
        'Nitrile Gloves', 'Safety Goggles', 'Welding Gloves', 'Ear Defenders', 'Cutting Fluid', 'Epoxy Resin', 'Degreaser', 'Primer Grey'][m + 1] AS name,
    ['Metals', 'Packaging', 'Electrical', 'Spare Parts', 'PPE', 'Chemicals'][m // 4 + 1] AS grp,
    round([60, 6, 110, 28, 8, 40][m // 4 + 1] * (0.5 + u(m, 'cost')), 2) AS cost
FROM range(24) t(m);

CREATE TABLE po AS
SELECT p, 4500010000 + p AS id, DATE '2023-01-02' + below(728, (p + u(p, 'day')) / 1100) AS created,
    below(22, u(p, 'vendor') ** 1.4) AS v, below(96, u(p, 'approval') ** 2) // 8 AS approval,
    CASE WHEN u(p, 'cancel') < 0.05 THEN 'CANCELLED' WHEN u(p, 'open') < 0.03 + 0.6 * (p / 1100) ** 10 THEN 'OPEN' ELSE 'CLOSED' END AS status
FROM range(1100) t(p);

COPY (
    SELECT id AS VENDOR_NO, name AS VENDOR_NAME, upper(split_part(name, ' ', 1)) AS SEARCH_TERM, country AS VENDOR_COUNTRY,
        pick(['NET30', 'NET45', 'NET60', 'PREPAID'], u(v, 'terms') ** 1.3) AS PAY_TERMS,
        CASE WHEN v % 3 = 0 THEN 'Y' ELSE 'N' END AS PREFERRED_FLG,
        pick(['LOW', 'MEDIUM', 'HIGH'], u(v, 'risk') ** 1.3) AS RISK_RATING,
        DATE '2012-01-01' + below(3800, u(v, 'since')) AS ONBOARDED_DT
    FROM vend ORDER BY v
) TO 'vendors.csv';

COPY (
    SELECT id AS MATERIAL_NO, name AS MATERIAL_DESC, grp AS COMMODITY_GRP, cost AS STD_COST, pick(['A', 'B', 'C'], u(m, 'abc')) AS ABC_CLASS,
        CASE WHEN u(m, 'old') < 0.6 THEN 'X' || (900 + m) END AS LEGACY_PART_NO
    FROM mat ORDER BY m
) TO 'materials.csv';

COPY (
    SELECT po.id AS PO_NO, 'US01' AS COMPANY_CD, vend.id AS VENDOR_NO,
        pick(['Dayton', 'Tulsa', 'Reno', 'Macon'], u(p, 'plant') ** 1.3) AS PLANT_NAME,
        pick(['Nadia Ferris', 'Tom Okafor', 'Lena Brandt', 'Raj Pillai', 'Cora Whitby', 'Miguel Soto', 'Hana Ito'], u(p, 'buyer') ** 1.2) AS PURCH_AGENT,
        pick(['STANDARD', 'STANDARD', 'STANDARD', 'BLANKET', 'EMERGENCY'], u(p, 'type') ** 1.1) AS PO_TYPE,
        status AS PO_STATUS, created AS PO_DT, CASE WHEN status <> 'CANCELLED' THEN created + approval END AS APPROVED_DT,
        CASE WHEN u(p, 'contract') < 0.4 + 0.35 * (v % 3 = 0)::INT THEN 'CT-' || (2200 + v) END AS CONTRACT_REF,
        pick(['FOB', 'DAP', 'EXW', 'DDP'], u(v, 'inco')) AS INCOTERM, 'USD' AS CURRENCY_CD,
        round(20 + 600 * u(p, 'freight') ** 2, 2) AS FREIGHT_AMT,
        below(4, u(p, 'rev') ** 3) AS REVISION_NO, (u(p, 'edi') < 0.55)::INT AS EDI_SENT_FLG,
        created + 60 + below(9, u(p, 'touch')) AS LAST_UPDATE_DT
    FROM po JOIN vend USING (v) ORDER BY p
) TO 'po_headers.csv';

COPY (
    WITH l AS (
        SELECT *, p * 10 + n AS i, below(24, u(i, 'material')) AS m, 5 * (1 + below(50, u(i, 'qty') ** 2)) AS qty,
            created + 18 + below(25, u(i, 'promise')) AS promised
        FROM po, range(5) t(n) WHERE n <= below(5, u(p, 'lines') ** 1.3)
    )
    SELECT l.id AS PO_NO, 10 * (n + 1) AS LINE_NO, mat.id AS MATERIAL_NO, qty AS ORDER_QTY, 'EA' AS UOM,
        round(cost * (0.88 + 0.3 * u(i, 'price')), 2) AS UNIT_PRICE, round(qty * UNIT_PRICE, 2) AS LINE_NET_AMT,
        promised AS PROMISED_DT,
        CASE WHEN status = 'CLOSED' THEN promised - 5 + below(12 + v % 7 * 3, u(i, 'late') ** 2.2) END AS GOODS_RECEIPT_DT,
        CASE WHEN status <> 'CLOSED' THEN 0 WHEN u(i, 'short') < 0.12 THEN ceil(qty * 0.7)::INT ELSE qty END AS RECEIVED_QTY,
        CASE WHEN u(i, 'reject') < 0.14 THEN below(RECEIVED_QTY, 0.3 * u(i, 'bad')) ELSE 0 END AS REJECTED_QTY,
        510000 + 100 * (m // 4) AS GL_ACCT, pick(['I0', 'I1', 'U1'], u(i, 'tax')) AS TAX_CD,
        CASE WHEN u(i, 'req') < 0.8 THEN 'PR' || (770000 + i) END AS REQUISITION_NO
    FROM l JOIN mat USING (m) ORDER BY p, n
) TO 'po_lines.csv';
