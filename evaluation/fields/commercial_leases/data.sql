CREATE TABLE draws AS
SELECT i, below(24, u(i, 'building') ** 1.2) AS building, below(320, u(i, 'tenant') ** 1.4) AS tenant, building % 4 AS kind,
    DATE '2017-01-01' + to_months(below(96, u(i, 'start') ** 0.85)) AS begins,
    pick([24, 36, 60, 60, 84, 120], u(i, 'term')) AS term,
    (begins + to_months(term))::DATE - 1 AS ends,
    CASE WHEN ends < DATE '2025-01-01' THEN 'Expired' WHEN u(i, 'early') < 0.08 THEN 'Terminated Early' ELSE 'Active' END AS state,
    10 * (80 + below([1800, 700, 5200, 900][kind + 1], u(i, 'area') ** 2.2)) AS area,
    round(area * [38, 46, 11, 33][kind + 1] * (0.7 + 0.3 * u(building, 'tone') + 0.3 * u(i, 'rent')))::INT AS rent
FROM range(1400) t(i);

COPY (
    SELECT 'a0L' || (500000 + i) AS Lease_Id__c, 'a0P' || (100 + building) AS Property_Id__c, 'a0T' || (1000 + tenant) AS Tenant_Id__c,
        'Ste ' || (100 + i) AS Suite__c, state AS Lease_Status__c,
        pick(['Triple Net', 'Modified Gross', 'Full Service'], u(i, 'structure') ** 1.4) AS Lease_Structure__c,
        pick(['New Lease', 'Renewal', 'Expansion'], u(i, 'deal') ** 1.6) AS Deal_Type__c,
        begins::DATE - 14 - below(80 + 30 * kind, u(i, 'sign')) AS Signed_Date__c, begins::DATE AS Commencement_Date__c, ends AS Expiration_Date__c,
        term AS Term_Months__c, area AS Leased_Area_SF__c, rent AS Annual_Base_Rent__c,
        pick([2, 2.5, 3, 3, 3.5, 4], u(i, 'bump')) AS Escalation_Pct__c,
        below(2 + term // 15, u(i, 'free') ** 1.5) AS Abatement_Months__c,
        CASE WHEN u(i, 'fit') < 0.6 THEN round(area * (3 + 30 * u(i, 'allowance')), -2)::INT ELSE 0 END AS TI_Allowance__c,
        round(rent / 12 * pick([1, 2, 3], u(i, 'deposit')))::INT AS Security_Deposit__c,
        CASE WHEN state = 'Active' AND u(i, 'behind') < 0.15 THEN round(rent / 12 * (0.3 + 3 * u(i, 'owed')), 2) ELSE 0 END AS Past_Due_Balance__c,
        (u(i, 'break') < 0.2 + 0.06 * kind)::INT AS Has_Termination_Option__c, (u(i, 'renew') < 0.6)::INT AS Has_Renewal_Option__c,
        pick(['Tom Aldous', 'Priya Venn', 'Marcus Oyelaran', 'Beth Sandoval', 'Cal Rennick', 'Joy Matsuda', 'Leo Brandt'], u(i, 'agent') ** 1.3) AS Leasing_Agent__c,
        CASE WHEN u(i, 'old') < 0.35 THEN 'YD-' || (7000 + i) END AS Legacy_Key__c,
        0 AS IsDeleted, TIMESTAMP '2024-12-02 07:00:00' + to_minutes(below(40000, u(i, 'touched'))) AS LastModifiedDate
    FROM draws ORDER BY i
) TO 'leases.csv';

COPY (
    SELECT 'a0P' || (100 + i) AS Property_Id__c,
        ['Ashford', 'Beacon', 'Cedar', 'Dominion', 'Elmhurst', 'Foundry', 'Gateway', 'Highpoint', 'Ironwood', 'Juniper', 'Kingsley', 'Lakeview',
            'Magnolia', 'Northgate', 'Orchard', 'Piedmont', 'Quarry', 'Redstone', 'Summit', 'Trinity', 'Union', 'Vista', 'Westfork', 'Yardley'][i + 1]
            || [' Tower', ' Plaza', ' Logistics Park', ' Pavilion'][i % 4 + 1] AS Property_Name__c,
        ['Office', 'Retail', 'Industrial', 'Medical'][i % 4 + 1] AS Asset_Type__c,
        ['Atlanta', 'Dallas', 'Charlotte', 'Nashville', 'Tampa'][i % 5 + 1] AS Market__c,
        ['Core Fund I', 'Value Add II', 'Income Trust'][i % 3 + 1] AS Owning_Fund__c,
        1975 + below(41, u(i, 'built')) AS Year_Built__c, 80 + below(900, u(i, 'parking')) AS Parking_Stalls__c
    FROM range(24) t(i)
) TO 'properties.csv';

COPY (
    SELECT 'a0T' || (1000 + i) AS Tenant_Id__c,
        ['Acorn', 'Bright', 'Cobalt', 'Delta', 'Ember', 'Falcon', 'Garnet', 'Harlow', 'Indigo', 'Jasper', 'Kite', 'Lumen', 'Maple', 'Nimbus', 'Onyx', 'Pioneer', 'Quartz', 'Ridge', 'Sable', 'Tidal'][i % 20 + 1]
            || ['brook', 'field', 'stone', 'way'][i // 20 % 4 + 1] || [' LLC', ' Inc', ' Group', ' Partners'][i // 80 + 1] AS Tenant_Name__c,
        pick(['Professional Services', 'Technology', 'Healthcare', 'Food & Beverage', 'Distribution', 'Financial Services', 'Government'], u(i, 'industry') ** 1.2) AS Industry__c,
        pick(['Investment Grade', 'Sub-Investment Grade', 'Unrated'], u(i, 'credit')) AS Credit_Rating__c,
        CASE WHEN u(i, 'duns') < 0.75 THEN 'D' || (60400000 + 911 * i) END AS DUNS__c
    FROM range(320) t(i)
) TO 'tenants.csv';
