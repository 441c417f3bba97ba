CREATE TABLE jobs AS
SELECT p, DATE '2022-01-10' + below(760, u(p, 'start')) AS began,
    200 + below(300, u(p, 'length')) AS span,
    u(p, 'state') AS roll
FROM range(48) t(p);

CREATE TABLE draws AS
SELECT i, below(48, u(i, 'project') ** 1.25) AS job,
    below(20, u(i, 'vendor') ** 1.3) AS firm,
    1 + below(4, u(i, 'type') ** 1.4) AS kind,
    round(400 + [62000, 34000, 18000, 11000][kind] * u(i, 'amount') ** 2.4, 2) AS cost
FROM range(3000) t(i);

COPY (
    SELECT 'INV-' || (60000 + row_number() OVER (ORDER BY began + below(span, u(i, 'day')), i)) AS invoiceRef,
        'J' || (2200 + job) AS projectId,
        'V' || (700 + firm) AS vendorId,
        CASE WHEN u(i, 'po') < 0.86 THEN 'PO-' || (9000 + job * 20 + firm) END AS poNumber,
        ['Concrete', 'Electrical', 'Structural Steel', 'Plumbing', 'Mechanical', 'Earthwork', 'Drywall', 'Roofing'][firm % 8 + 1] AS workPackage,
        ['03-300', '26-050', '05-120', '22-100', '23-050', '31-200', '09-290', '07-500'][firm % 8 + 1] AS csiCode,
        ['Subcontract', 'Materials', 'Labor', 'Equipment'][kind] AS costType,
        began + below(span, u(i, 'day')) AS invoiceDate,
        invoiceDate + 1 + below(9, u(i, 'posted')) AS glPostedDate,
        CASE WHEN u(i, 'status') < 0.84 THEN 'Paid' WHEN u(i, 'status') < 0.95 THEN 'Awaiting Approval' ELSE 'Disputed' END AS paymentStatus,
        CASE WHEN paymentStatus = 'Paid' THEN invoiceDate + 12 + below(45 + kind * 7, u(i, 'paid')) END AS paidDate,
        cost AS costAmount,
        CASE WHEN kind = 1 THEN round(cost * 0.1, 2) ELSE 0 END AS retainageHeld,
        CASE WHEN kind = 3 THEN round(cost / (55 + 30 * u(i, 'wage')), 1) END AS laborHours,
        (u(i, 'change') < 0.08 + firm % 8 * 0.015)::INT AS isChangeOrder,
        (u(i, 'lien') < 0.78)::INT AS lienWaiverReceived,
        pick(['ap.import', 'jmorris', 'tlang'], u(i, 'user') ** 2) AS enteredBy
    FROM draws JOIN jobs ON p = job ORDER BY invoiceRef
) TO 'costInvoices.csv';

COPY (
    SELECT 'J' || (2200 + p) AS projectId,
        ['Ashgrove', 'Beacon', 'Canal Street', 'Dover', 'Eastgate', 'Foundry', 'Glenmoor', 'Highpoint'][p // 6 + 1] || ' '
            || ['Apartments', 'Clinic', 'School', 'Offices', 'Warehouse', 'Townhomes'][p % 6 + 1] AS projectName,
        ['Residential', 'Healthcare', 'Education', 'Commercial', 'Industrial', 'Residential'][p % 6 + 1] AS marketSector,
        pick(['Meridian Estates', 'Tri-County Authority', 'Halcyon Trust', 'Stonebridge Capital', 'Norcross Holdings', 'Vantage REIT'], u(p, 'client') ** 1.3) AS clientName,
        pick(['Rita Calloway', 'Sean Mulvey', 'Tariq Aziz', 'Uma Desai', 'Victor Lenz'], u(p, 'manager')) AS projectManager,
        pick(['Dallas', 'Austin', 'Houston', 'San Antonio'], u(p, 'city')) AS siteCity,
        pick(['Lump Sum', 'Cost Plus', 'Time and Materials'], u(p, 'contract') ** 1.5) AS contractType,
        CASE WHEN roll < 0.66 THEN 'Complete' WHEN roll < 0.9 THEN 'In Progress' ELSE 'On Hold' END AS projectStatus,
        began AS startDate,
        began + span AS plannedFinishDate,
        CASE WHEN roll < 0.66 THEN began + span - 30 + below(120, u(p, 'slip') ** 1.4) END AS actualFinishDate,
        round(spent * (0.88 + 0.4 * u(p, 'budget')), -3)::INT AS budgetAmount,
        round(budgetAmount * (1.08 + 0.14 * u(p, 'margin')), -2)::INT AS contractValue,
        round(budgetAmount / (150 + 130 * u(p, 'area')), -1)::INT AS floorAreaSqft,
        (u(p, 'bond') < 0.5)::INT AS isBonded
    FROM jobs JOIN (SELECT job, sum(cost) AS spent FROM draws GROUP BY 1) ON job = p ORDER BY p
) TO 'projects.csv';

COPY (
    SELECT 'V' || (700 + v) AS vendorId,
        ['Acker & Sons', 'Brightline', 'Corvin Group', 'Dunlap Bros', 'Everly Services', 'Fenwick Co', 'Garza Contracting', 'Holt Industries', 'Ironside', 'Jessup Ltd', 'Kerrigan',
            'Lone Pine', 'Maddox Works', 'Nolan Partners', 'Ortega Builders', 'Pinnacle', 'Quarry Lane', 'Redfern', 'Sablewood', 'Tolliver'][v + 1] AS vendorName,
        pick(['Net 30', 'Net 45', 'Net 60'], u(v, 'terms')) AS paymentTerms,
        (u(v, 'union') < 0.4)::INT AS isUnion,
        DATE '2025-07-01' + below(365, u(v, 'insurance')) AS insuranceExpiryDate,
        CASE WHEN u(v, 'legacy') < 0.6 THEN 'SG' || (100 + v * 7) END AS legacyVendorCode
    FROM range(20) t(v)
) TO 'vendors.csv';
